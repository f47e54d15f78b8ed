//! The Trash and the age limit.

use retrace_protocol::DAY;

use super::*;

const PAGE: &str = "https://a.test/page";

impl Reader {
    fn trash_ids(&self) -> Vec<Value> {
        let groups = self.ask("trash", json!({}));
        let ids = groups.as_array().unwrap().iter().map(|group| group["ids"].as_array().unwrap());
        ids.flatten().cloned().collect()
    }

    fn wait(&self, days: Time) {
        self.rig.advance(days * DAY);
        self.settle();
    }

    fn delete_its_project(&self, url: &str) {
        let id = self.ask("createProject", json!({"name": "Brief"}))["id"].take();
        self.ask("placeItems", json!({"ids": [self.id(url)], "project": id, "copy": false}));
        self.ask("deleteProject", json!({"id": id}));
    }
}

#[test]
fn what_the_age_limit_removed_is_erased_after_thirty_days_and_nothing_else_ever() {
    let mut reader = Reader::new();
    reader.read(PAGE, "marmot");
    reader.read("https://b.test/", "quokka");
    reader.delete_its_project("https://b.test/");
    reader.configure(json!({"maxAgeDays": 10}));
    reader.wait(11);
    let status = reader.ask("status", json!({}));
    assert_eq!([&status["items"], &status["trashed"], &status["undecided"]], [0, 2, 1]);
    reader.wait(29);
    assert!(reader.holds_bytes("marmot") && reader.hits("marmot") == 0);
    reader.wait(3_000);
    assert!(!reader.holds_bytes("marmot"));
    reader.ask("restoreFromTrash", json!({"ids": reader.trash_ids()}));
    reader.wait(1);
    assert_eq!(reader.hits("quokka"), 1);
}

#[test]
fn untagging_and_unshelving_start_the_age_limit_afresh() {
    let mut reader = Reader::new();
    let urls = ["tag", "room", "moved", "saved"].map(|name| format!("{PAGE}/{name}"));
    urls.iter().for_each(|url| drop(reader.read(url, "heron")));
    reader.tag(&urls[0]);
    let rooms =
        ["One", "Two"].map(|name| reader.ask("createRoom", json!({"project": 0, "name": name})));
    for (url, room) in urls[1..].iter().zip(&rooms) {
        reader
            .ask("assignRoom", json!({"ids": [reader.id(url)], "project": 0, "room": room["id"]}));
    }
    reader.save_now(&urls[3], "heron");
    reader.configure(json!({"maxAgeDays": 90}));
    reader.wait(400);
    reader.ask("deleteTag", json!({"name": "keep"}));
    reader.ask("deleteRoom", json!({"id": rooms[0]["id"]}));
    reader.ask("assignRoom", json!({"ids": [reader.id(&urls[2])], "project": 0}));
    reader.wait(89);
    assert_eq!(reader.hits("heron"), 4);
    reader.wait(2);
    assert_eq!(reader.hits("heron"), 1);
}

#[test]
fn a_page_that_aged_out_is_whole_again_once_it_is_read() {
    let mut reader = Reader::new();
    reader.read(PAGE, "marmot");
    reader.configure(json!({"maxAgeDays": 10}));
    reader.wait(11);
    reader.read(PAGE, "quokka");
    assert_eq!((reader.hits("marmot"), reader.trash_ids().len()), (1, 0));
}

#[test]
fn restoring_joins_what_was_read_since_and_emptying_leaves_it() {
    for (request, marmots) in [("restoreFromTrash", 1), ("emptyTrash", 0)] {
        let reader = Reader::new();
        reader.read(PAGE, "marmot");
        reader.delete_its_project(PAGE);
        reader.read(PAGE, "quokka");
        assert_eq!(reader.hits("marmot"), 0);
        assert_eq!(reader.ask(request, json!({"ids": reader.trash_ids()}))["items"], 1);
        assert_eq!((reader.hits("marmot"), reader.hits("quokka")), (marmots, 1));
        assert_eq!(reader.ask("status", json!({}))["items"], 1);
    }
}

#[test]
fn forgetting_reaches_into_the_trash() {
    let by_address = |reader: &Reader| reader.ask("forget", json!({"url": PAGE}));
    let by_site = |reader: &Reader| {
        let site = json!({"filter": {"site": "a.test"}, "allReading": true});
        let listed = &reader.ask("previewForget", site)["candidates"][0];
        reader.ask("forgetItems", json!({"ids": [listed["id"]]}))
    };
    for forget in [by_address, by_site] {
        let reader = Reader::new();
        reader.read(PAGE, "marmot");
        reader.delete_its_project(PAGE);
        assert_eq!(forget(&reader)["forgotten"], 1);
        reader.settle();
        assert!(reader.trash_ids().is_empty() && !reader.holds_bytes("marmot"));
    }
}
