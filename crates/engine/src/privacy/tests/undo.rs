//! Undoing each action, and when it is too late.

use retrace_protocol::ErrorCode;
use retrace_protocol::undo::UNDO_TIME;

use super::*;

const PAGE: &str = "https://a.test/page";

fn refusal(reader: &Reader, done: &Value) -> ErrorCode {
    send(&reader.engine, json!({"type": "undo", "id": done["undo"]})).unwrap_err().code
}

#[test]
fn every_action_is_undone_exactly() {
    for (action, mut fields) in [
        ("forgetItems", json!({})),
        ("purgeRule", json!({"pattern": "a.test"})),
        ("deleteProject", json!({"id": 1})),
        ("deleteProject", json!({"id": 1, "moveTo": 0})),
        ("deleteRoom", json!({"id": 2})),
        ("deleteTag", json!({"name": "keep"})),
        ("renameTag", json!({"from": "keep", "to": "other"})),
        ("tagItems", json!({"add": ["new"], "remove": ["keep"]})),
        ("placeItems", json!({"project": 0, "copy": false})),
        ("assignRoom", json!({"project": 1})),
    ] {
        let mut reader = Reader::new();
        reader.ask("createProject", json!({"name": "Birds"}));
        reader.ask("createRoom", json!({"project": 1, "name": "Waders"}));
        reader.configure(json!({"activeProject": 1}));
        reader.read(PAGE, "Herons wait in the shallows.");
        fields["ids"] = json!([reader.id(PAGE)]);
        reader.ask("assignRoom", json!({"ids": fields["ids"], "project": 1, "room": 2}));
        reader.tag(PAGE);
        reader.settle();
        reader.ask("ask", json!({"question": "Where do herons wait?", "project": 1}));
        reader.ask("setRule", json!({"pattern": "a.test", "level": "titleOnly"}));
        let state = |reader: &Reader| {
            let lists =
                ["library", "trash", "chatLog"].map(|it| reader.ask(it, json!({"project": 1})));
            (reader.get(PAGE), lists, reader.hits("shallows"))
        };
        let before = state(&reader);
        let done = reader.ask(action, fields);
        assert_ne!(state(&reader), before, "{action}");
        reader.ask("undo", json!({"id": done["undo"]}));
        assert_eq!(state(&reader), before, "{action}");
        assert_eq!(refusal(&reader, &done), ErrorCode::NotFound);
        reader.settle();
        reader.restart();
        assert_eq!(state(&reader), before, "{action}");
    }
}

#[test]
fn undoing_keeps_what_was_captured_meanwhile() {
    for action in ["forgetItems", "tagItems"] {
        let reader = Reader::new();
        reader.read(PAGE, "marmot");
        let done =
            reader.ask(action, json!({"ids": [reader.id(PAGE)], "add": ["a"], "remove": []}));
        reader.read(PAGE, "quokka");
        reader.ask("undo", json!({"id": done["undo"]}));
        assert_eq!((reader.hits("marmot"), reader.hits("quokka")), (1, 1), "{action}");
        assert_eq!(reader.get(PAGE)["tags"], json!([]));
    }
}

#[test]
fn it_is_too_late_after_a_few_seconds_or_another_removal() {
    let endings: [fn(&Reader); 3] = [
        |reader| reader.rig.advance(UNDO_TIME + 1),
        |reader| drop(reader.ask("forget", json!({"url": "https://b.test/"}))),
        |reader| drop(reader.ask("eraseEverything", json!({}))),
    ];
    for end in endings {
        let reader = Reader::new();
        reader.read(PAGE, "marmot");
        reader.read("https://b.test/", "quokka");
        let done = reader.ask("forgetItems", json!({"ids": [reader.id(PAGE)]}));
        end(&reader);
        assert_eq!(refusal(&reader, &done), ErrorCode::NotFound);
        assert!(!reader.has(PAGE));
    }
}
