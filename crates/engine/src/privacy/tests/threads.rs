//! Threads and videos: what each reading adds, and where their hits lead.

use retrace_core::exclusion::tombstone_key;
use serde_json::{Value, json};

use super::Reader;
use crate::platform::Table;

const THREAD: &str = "https://old.reddit.com/r/kilns/comments/1ab/cone_six/";
const TOPIC: &str = "https://forum.test/t/cone-six/41";
const VIDEO: &str = "https://www.youtube.com/watch?v=kiln_0001";
const ADVICE: &str = "Hold at the top for a quarter of an hour, then let it cool.";

type Lines = Vec<(String, Value)>;

fn owned(owner: Value, parent: Option<u32>, byline: &str, body: &str) -> Lines {
    let form = json!({"owner": owner, "shape": {"type": "byline", "parent": parent}});
    let body = body.split_terminator('\n').map(|it| (it.to_owned(), json!({"owner": owner})));
    [(byline.to_owned(), form)].into_iter().chain(body).collect()
}

fn post(id: u32, parent: Option<u32>, byline: &str, body: &str) -> Lines {
    owned(json!({"type": "post", "id": id}), parent, byline, body)
}

fn numbered(number: u32) -> Lines {
    let body = format!("Firing log{number} went well.");
    owned(json!({"type": "numberedPost", "number": number}), None, "potter", &body)
}

fn speech(lines: &[(u32, &str)]) -> Lines {
    let line = |&(second, said): &(u32, &str)| {
        let shape = said.starts_with('#').then(|| json!({"type": "heading", "level": 2}));
        let form = json!({"owner": {"type": "moment", "second": second}, "shape": shape});
        (said.trim_start_matches('#').to_owned(), form)
    };
    lines.iter().map(line).collect()
}

fn about() -> Lines {
    post(1, None, "Kiln channel", "How a stoneware load is fired.")
}

const SPOKEN: &[(u32, &str)] = &[
    (0, "#Loading"),
    (2, "we put the tall pots in"),
    (6, "and leave the lids apart"),
    (11, "then the cones go behind"),
    (15, "the spyhole in the door"),
    (95, "#Quenching"),
    (97, "never open it hot"),
];

impl Reader {
    fn show_since(&self, opened_at: i64, url: &str, parts: &[Lines]) {
        let (text, forms): (Vec<_>, Vec<_>) = parts.concat().into_iter().unzip();
        let page = json!({
            "url": url, "title": "Title", "text": text.join("\n\n"), "forms": forms,
            "openedAt": opened_at,
        });
        self.ask("capturePage", page);
    }

    fn show(&self, url: &str, parts: &[Lines]) {
        self.show_since(self.rig.now() + 1, url, parts);
    }

    fn text(&self, url: &str) -> String {
        self.get(url)["text"].as_str().unwrap().replace("\n\n", "|")
    }

    fn copies(&self, url: &str) -> usize {
        self.get(url)["copies"].as_array().map_or(0, Vec::len)
    }

    fn link(&self, query: &str) -> String {
        let found = self.ask("search", json!({"query": query, "mode": "words"}));
        found["hits"][0]["openUrl"].as_str().unwrap().to_owned()
    }
}

#[test]
fn a_thread_sorted_anew_keeps_each_reply_under_its_post_and_makes_no_copy() {
    let reader = Reader::new();
    let [a, b, c] = [(1, "a"), (2, "b"), (3, "c")].map(|(id, by)| post(id, None, by, "Agreed."));
    reader.show(THREAD, &[a.clone(), b.clone(), post(4, Some(2), "d → b", "Why?"), c.clone()]);
    let other = "https://www.reddit.com/r/kilns/comments/1ab/comment/x9/?sort=new";
    reader.show(other, &[a, c, post(5, Some(3), "e → c", "How?"), b]);
    assert_eq!(reader.text(THREAD), "a|Agreed.|c|Agreed.|e → c|How?|b|Agreed.|d → b|Why?");
    assert_eq!(reader.copies(THREAD), 0);
    let parts = reader.ask("read", json!({"id": reader.id(THREAD)}))["parts"][0].take();
    let levels = parts.as_array().unwrap().iter().map(|post| post["level"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(levels), [0, 0, 1, 0, 1]);
}

#[test]
fn a_deleted_post_stays_and_an_edited_one_leaves_a_copy() {
    let reader = Reader::new();
    let asked = post(1, None, "a", "How long?");
    reader.show(THREAD, &[asked.clone(), post(2, Some(1), "b → a", ADVICE)]);
    reader.show(THREAD, &[asked.clone(), post(2, Some(1), "[deleted] → a", "[removed]")]);
    reader.show(THREAD, &[post(2, None, "b", ADVICE)]);
    assert_eq!(reader.text(THREAD), format!("a|How long?|b → a|{ADVICE}"));
    assert_eq!(reader.copies(THREAD), 0);

    let edited = "Forget that: drop the heat at once and soak lower down instead.";
    reader.show(THREAD, &[asked, post(2, Some(1), "b → a", edited)]);
    assert_eq!(reader.text(THREAD), format!("a|How long?|b → a|{edited}"));
    assert_eq!((reader.copies(THREAD), reader.hits("quarter")), (1, 1));
}

#[test]
fn posts_that_answer_one_another_in_a_circle_are_all_kept() {
    let reader = Reader::new();
    let posts =
        [post(1, Some(2), "a", "x"), post(2, Some(1), "b", "y"), post(3, Some(3), "c", "z")];
    reader.show(THREAD, &posts);
    assert_eq!(reader.text(THREAD), "a|x|b|y|c|z");
}

#[test]
fn numbered_posts_fall_into_place_and_a_hit_opens_its_own() {
    let reader = Reader::new();
    for (ending, numbers) in [("/50", [50, 51]), ("", [1, 2]), ("/20?u=potter", [20, 21])] {
        reader.show(&format!("{TOPIC}{ending}"), &numbers.map(numbered));
    }
    let expected = [1, 2, 20, 21, 50, 51].map(|it| format!("potter|Firing log{it} went well."));
    assert_eq!(reader.text(TOPIC), expected.join("|"));
    assert_eq!(
        reader.link("\"log21\""),
        format!("{TOPIC}/21#:~:text=Firing%20log21%20went%20well")
    );
}

#[test]
fn reading_without_the_sites_rule_loses_nothing_either_way() {
    let reader = Reader::new();
    reader.read(VIDEO, &"A long list of recommended films. ".repeat(20));
    reader.show(VIDEO, &[about(), speech(SPOKEN)]);
    let whole = reader.text(VIDEO);
    assert!(whole.starts_with("Kiln channel|"), "{whole}");
    assert_eq!((reader.copies(VIDEO), reader.hits("recommended")), (1, 1));

    let opened_at = reader.rig.now() + 1;
    reader.capture(VIDEO, "Splash screen", opened_at);
    reader.show_since(opened_at, VIDEO, &[about()]);
    assert_eq!((reader.text(VIDEO), reader.copies(VIDEO), reader.hits("splash")), (whole, 1, 0));
}

#[test]
fn a_hit_in_a_transcript_or_a_chapter_opens_at_its_second() {
    let reader = Reader::new();
    reader.show(&format!("{VIDEO}&t=40s"), &[about(), speech(SPOKEN)]);
    for (query, second) in
        [("lids", 6), ("the cones", 11), ("\"behind the spyhole\"", 11), ("quenching", 95)]
    {
        assert_eq!(reader.link(query), format!("{VIDEO}&t={second}"), "{query}");
    }
    assert!(reader.link("stoneware").starts_with(&format!("{VIDEO}#:~:text=")));
    let reading = reader.ask("read", json!({"id": reader.id(VIDEO), "second": 6}));
    assert_eq!(reading["openUrl"], format!("{VIDEO}&t=6"));
    let last = reading["parts"][0].as_array().unwrap().last().unwrap();
    assert_eq!((&last["time"], &last["link"]), (&json!("1:37"), &json!(format!("{VIDEO}&t=97"))));
}

#[test]
fn a_transcript_is_pieced_together_and_only_another_language_replaces_it() {
    let reader = Reader::new();
    reader.show(VIDEO, &[about(), speech(&SPOKEN[3..])]);
    reader.show(VIDEO, &[about(), speech(&SPOKEN[..4])]);
    let whole = reader.text(VIDEO);
    let said = Vec::from_iter(SPOKEN.iter().map(|it| it.1.trim_start_matches('#')));
    assert!(whole.ends_with(&format!("fired.|{}", said.join("|"))), "{whole}");

    reader.show(VIDEO, &[about()]);
    let recut = [(2, "we put the tall pots in and leave"), (8, "the lids apart then the cones go")];
    reader.show(VIDEO, &[about(), speech(&recut)]);
    assert_eq!((reader.text(VIDEO), reader.copies(VIDEO)), (whole, 0));

    reader.show(VIDEO, &[about(), speech(&[(2, "hohe Töpfe zuerst"), (6, "Deckel daneben")])]);
    assert!(reader.text(VIDEO).ends_with("Loading|hohe Töpfe zuerst|Deckel daneben|Quenching"));
    assert_eq!((reader.copies(VIDEO), reader.hits("spyhole")), (1, 1));
}

#[test]
fn the_first_releases_items_of_a_thread_become_one_and_what_it_forgot_stays_out() {
    let mut reader = Reader::new();
    let read_at = reader.rig.now();
    for number in 10..30 {
        reader.read(&format!("https://a.test/stand-in/{number}"), &format!("Firing log{number}"));
    }
    let rewritten = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).replace(r#""hasPresentKeys":true,"#, "");
        text.replace("https://a.test/stand-in", TOPIC)
    };
    let rows = reader.rig.store.rows.take().into_iter().map(|((table, key), row)| {
        let row = if table == Table::Bodies { row } else { rewritten(&row).into_bytes() };
        ((table, rewritten(key.as_bytes())), row)
    });
    reader.rig.store.rows.replace(rows.collect());
    let old = json!({"at": reader.rig.now(), "spans": [{"from": 0, "until": reader.rig.now()}]});
    let row = (Table::Tombstones, tombstone_key(THREAD));
    reader.rig.store.rows.borrow_mut().insert(row, old.to_string().into_bytes());
    reader.restart();

    let expected = Vec::from_iter((10..30).map(|number| format!("Firing log{number}")));
    assert_eq!((reader.text(TOPIC), reader.hits("firing")), (expected.join("|"), 1));
    reader.visit("https://www.reddit.com/r/kilns/comments/1ab/cone_six/x9/", read_at);
    assert!(!reader.has(THREAD));
}
