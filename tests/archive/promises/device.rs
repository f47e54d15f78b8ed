//! An engine with the service worker's part played, driven by messages alone.

use std::rc::Rc;

use futures::executor::block_on;
use retrace_core::files::Files;
use retrace_engine::testing::{Rig, send};
use retrace_engine::transfer::MemorySource;
use retrace_engine::{Engine, Lane};
use retrace_protocol::{Request, Time};
use serde_json::{Value, json};

pub struct Device {
    pub rig: Rig,
    pub engine: Engine,
    settings: Value,
}

impl Device {
    /// Every source is on.
    pub fn install(now: Time) -> Self {
        let rig = Rig::default();
        rig.host.now.set(now);
        let mut device = Self { engine: rig.open().unwrap(), rig, settings: Value::Null };
        device.configure(json!({"pages": true, "chats": true, "history": true}));
        device
    }

    pub fn ask(&self, kind: &str, mut fields: Value) -> Value {
        fields["type"] = kind.into();
        self.rig.advance(1);
        send(&self.engine, fields).unwrap()
    }

    pub fn configure(&mut self, changes: Value) {
        self.settings = self.ask("configure", json!({"settings": changes}));
    }

    pub fn restart(&mut self) {
        self.engine = self.rig.open().unwrap();
        self.ask("adopt", json!({"settings": self.settings, "keys": {}}));
    }

    pub fn settle(&self) {
        self.rig.settle(&self.engine);
    }

    pub fn import(&self, file: &str) {
        let request = Request::parse(json!({"type": "importFiles"})).unwrap();
        let source = Rc::new(MemorySource("file.json".into(), file.into()));
        block_on(self.engine.handle(request, vec![source])).unwrap();
        while block_on(self.engine.step(Lane::Transfer)) {}
        let report = &self.ask("importReport", json!({}))[0];
        assert_eq!((&report["stage"], &report["skipped"]), (&json!("done"), &json!(0)), "{report}");
    }

    pub fn backup(&self) -> String {
        let id = self.ask("startExport", json!({"format": "backup"}))["id"].take();
        let mut file = Vec::new();
        loop {
            let request = Request::parse(json!({"type": "continueExport", "id": id})).unwrap();
            let reply = block_on(self.engine.handle(request, Vec::new())).unwrap();
            file.extend(reply.bytes.unwrap());
            if reply.json.contains("\"done\":true") {
                return String::from_utf8(file).unwrap();
            }
        }
    }

    pub fn finds(&self, word: &str) -> bool {
        let search = json!({"query": format!("\"{word}\""), "mode": "words"});
        self.ask("search", search)["hits"] != json!([])
    }

    pub fn trash(&self) -> Vec<Value> {
        let groups = self.ask("trash", json!({}));
        let ids = groups.as_array().unwrap().iter().map(|group| group["ids"].as_array().unwrap());
        ids.flatten().cloned().collect()
    }

    /// Every row and every file that is not all zeros, as text.
    pub fn every_byte(&self) -> String {
        let files = self.rig.files.list().into_iter();
        let files = files.map(|name| self.rig.files.open(&name).unwrap().read_all().unwrap());
        let rows = self.rig.store.rows.borrow();
        let rows = rows.iter().map(|((_, key), value)| [key.as_bytes(), value].concat());
        let all = rows.chain(files.filter(|bytes| *bytes != vec![0; bytes.len()]));
        all.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
    }
}
