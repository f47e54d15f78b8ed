//! Rooms and tags.

use super::*;

#[test]
fn an_item_is_in_one_room_of_each_project() {
    let archive = Archive::new();
    let (id, home, work) = (archive.page("a"), json!(0), archive.project("Work"));
    let first = archive.shelve(&id, &home, "First");
    let second = archive.shelve(&id, &home, "Second");
    let elsewhere = archive.shelve(&id, &work, "First");
    assert_eq!(each(&archive.item(&id)["places"], "/room"), json!([second, elsewhere]));
    assert_eq!(archive.listed(json!({"room": first})), json!([]));
    assert_eq!(archive.listed(json!({"room": second})), json!(["a"]));

    let stray = json!({"ids": [id], "project": work, "room": first});
    assert_eq!(archive.refusal("assignRoom", stray).1, "room: belongs to another project");
    archive.ask("assignRoom", json!({"ids": [id], "project": home, "room": null}));
    assert_eq!(each(&archive.item(&id)["places"], "/room"), json!([null, elsewhere]));
}

#[test]
fn a_room_is_renamed_and_deleted_and_its_items_stay() {
    let archive = Archive::new();
    let id = archive.page("a");
    archive.shelve(&id, &json!(0), "Taken");
    let room = archive.shelve(&id, &json!(0), "Home");
    let taken = archive.refusal("renameRoom", json!({"id": room, "name": "taken"}));
    assert_eq!(taken.1, "name: “taken” is already in use");
    archive.ask("renameRoom", json!({"id": room, "name": "Trip ideas"}));
    assert_eq!(archive.found("text room:\"trip ideas\""), json!([id]));
    archive.ask("deleteRoom", json!({"id": room}));
    assert_eq!(archive.item(&id)["places"], json!([{"project": 0, "room": null}]));
    assert_eq!(archive.refusal("deleteRoom", json!({"id": room})).0, ErrorCode::NotFound);
}

#[test]
fn tags_have_one_spelling_and_merge_when_renamed() {
    let archive = Archive::new();
    let (a, b) = (archive.page("a"), archive.page("b"));
    let tags = || archive.ask("library", json!({}))["tags"].clone();
    archive.tag(&a, "Later");
    archive.tag(&b, " later ");
    archive.tag(&b, "soon");
    assert_eq!(tags(), json!([{"name": "Later", "items": 2}, {"name": "soon", "items": 1}]));
    archive.ask("renameTag", json!({"from": "Later", "to": "LATER"}));
    archive.ask("renameTag", json!({"from": "soon", "to": "later"}));
    assert_eq!(tags(), json!([{"name": "LATER", "items": 2}]));
    archive.ask("tagItems", json!({"ids": [a, a, 99], "add": [], "remove": ["later"]}));
    assert_eq!(archive.listed(json!({"tag": "later"})), json!(["b"]));
    archive.ask("deleteTag", json!({"name": "later"}));
    assert_eq!(tags(), json!([]));
    let blank = archive.refusal("tagItems", json!({"ids": [a], "add": [" "], "remove": []}));
    assert_eq!(blank.1, "add: cannot be empty");
}

#[test]
fn capturing_again_disturbs_neither_tags_nor_rooms() {
    let archive = Archive::new();
    let page = |text| json!({"url": url("a"), "title": "a", "text": text, "tags": ["theirs"]});
    let id = archive.add(page("Before."));
    let room = archive.shelve(&id, &json!(0), "Home");
    archive.ask("tagItems", json!({"ids": [id], "add": ["mine"], "remove": ["theirs"]}));
    archive.add(page("After."));
    let item = archive.restarted().item(&id);
    assert_eq!(item["tags"], json!(["mine"]));
    assert_eq!(item["places"], json!([{"project": 0, "room": room}]));
}

#[test]
fn tags_that_arrive_in_two_spellings_are_listed_as_the_one_that_they_filter_as() {
    let archive = Archive::new();
    for (name, tag) in [("a", "later"), ("b", "Later"), ("c", "later")] {
        archive.add(json!({"url": url(name), "title": name, "tags": [tag]}));
    }
    assert_eq!(archive.ask("library", json!({}))["tags"], json!([{"name": "later", "items": 3}]));
}

#[test]
fn a_name_with_quotes_is_searched_with_or_without_them() {
    let archive = Archive::new();
    archive.page("other");
    for (page, name) in [("a", r#"The "big" move"#), ("b", "“Best” of «all»"), ("c", r#""x""#)]
    {
        let id = archive.page(page);
        archive.shelve(&id, &json!(0), name);
        archive.tag(&id, name);
        let bare = name.replace(['"', '“', '”', '«', '»'], "");
        for typed in [name, &name.replace('"', "\\\""), &bare] {
            for operator in ["room", "tag"] {
                let query = format!("{operator}:\"{typed}\" \"some text\"");
                assert_eq!(archive.found(&query), json!([id]), "{query}");
            }
        }
    }
}

#[test]
fn a_name_that_is_too_long_is_refused_rather_than_cut() {
    let archive = Archive::new();
    let room = |chars| json!({"project": 0, "name": format!(" {} ", "é".repeat(chars))});
    assert_eq!(archive.refusal("createRoom", room(101)).1, "name: at most 100 characters");
    assert_eq!(archive.ask("createRoom", room(100))["name"], "é".repeat(100));
}
