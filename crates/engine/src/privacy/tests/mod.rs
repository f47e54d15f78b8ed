//! What is kept out and taken out, through the requests that the extension sends.

mod addresses;
mod admission;
mod by_time;
mod forgetting;
mod frames;
mod full_disk;
mod secondary;
mod threads;
mod trash;
mod undo;

use retrace_core::files::Files;
use retrace_protocol::Time;
use serde_json::{Value, json};

use crate::Engine;
use crate::testing::{Rig, send};

/// An archive with every source on.
struct Reader {
    rig: Rig,
    engine: Engine,
    settings: Value,
}

impl Reader {
    fn new() -> Self {
        let rig = Rig::default();
        let mut reader = Self { engine: rig.open().unwrap(), rig, settings: Value::Null };
        reader.configure(json!({"pages": true, "chats": true, "history": true}));
        reader
    }

    fn ask(&self, kind: &str, mut fields: Value) -> Value {
        fields["type"] = kind.into();
        self.rig.advance(1);
        send(&self.engine, fields).unwrap()
    }

    fn configure(&mut self, changes: Value) {
        self.settings = self.ask("configure", json!({"settings": changes}));
    }

    fn restart(&mut self) {
        self.engine = self.rig.open().unwrap();
        self.ask("adopt", json!({"settings": self.settings, "keys": {}}));
    }

    fn settle(&self) {
        self.rig.settle(&self.engine);
    }

    /// A capture from a tab that arrived at the page at `opened_at`. Gives why it was skipped.
    fn capture(&self, url: &str, text: &str, opened_at: Time) -> Value {
        let page = json!({"url": url, "title": "Title", "text": text, "openedAt": opened_at});
        self.ask("capturePage", page)["skipped"]["reason"].take()
    }

    fn read(&self, url: &str, text: &str) -> Value {
        self.capture(url, text, self.rig.now() + 1)
    }

    fn save_now(&self, url: &str, text: &str) {
        let page = json!({"url": url, "title": "", "text": text, "openedAt": 1, "manual": true});
        self.ask("capturePage", page);
    }

    fn chat(&self, url: &str, text: &str, manual: bool) {
        let turns = json!([{"role": "user", "text": text}]);
        let chat = json!({
            "url": url, "title": "Chat", "turns": turns, "reachesEnd": true, "live": true,
            "manual": manual,
        });
        self.ask("captureChat", chat);
    }

    fn visit(&self, url: &str, time: Time) {
        self.ask("recordVisits", json!({"visits": [{"url": url, "title": "Title", "time": time}]}));
    }

    fn get(&self, url: &str) -> Value {
        self.ask("get", json!({"url": url}))
    }

    fn has(&self, url: &str) -> bool {
        !self.get(url).is_null()
    }

    fn id(&self, url: &str) -> Value {
        self.get(url)["id"].take()
    }

    fn tag(&self, url: &str) {
        self.ask("tagItems", json!({"ids": [self.id(url)], "add": ["keep"], "remove": []}));
    }

    fn hits(&self, query: &str) -> usize {
        let found = self.ask("search", json!({"query": query, "mode": "words"}));
        found["hits"].as_array().unwrap().len()
    }

    /// Whether any record, key or file spells out `word`.
    fn holds_bytes(&self, word: &str) -> bool {
        let spells = |bytes: &[u8]| bytes.windows(word.len()).any(|run| run == word.as_bytes());
        let files = &self.rig.files;
        let in_file = |name: &String| {
            let file = files.open(name).unwrap();
            spells(&file.read_all().unwrap())
        };
        let rows = self.rig.store.rows.borrow();
        rows.iter().any(|((_, key), value)| spells(key.as_bytes()) || spells(value))
            || files.list().iter().any(in_file)
    }
}
