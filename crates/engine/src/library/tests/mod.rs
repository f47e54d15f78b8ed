//! The library's requests, sent as a page sends them.

mod highlights;
mod loci;
mod projects;
mod reading;
mod related;
mod shelves;
mod sittings;
mod timeline;

use retrace_protocol::{ErrorCode, Time};
use serde_json::{Value, json};

use crate::Engine;
use crate::testing::{Rig, send};

struct Archive {
    rig: Rig,
    engine: Engine,
}

fn url(name: &str) -> String {
    format!("https://{name}.example/")
}

/// The field at a JSON pointer, from each entry of a list.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry.pointer(pointer).unwrap().clone()).collect()
}

impl Archive {
    fn new() -> Self {
        let rig = Rig::default();
        Self { engine: rig.open().unwrap(), rig }
    }

    fn restarted(self) -> Self {
        drop(self.engine);
        Self { engine: self.rig.open().unwrap(), rig: self.rig }
    }

    fn ask(&self, name: &str, mut fields: Value) -> Value {
        fields["type"] = name.into();
        send(&self.engine, fields).unwrap()
    }

    fn refusal(&self, name: &str, mut fields: Value) -> (ErrorCode, String) {
        fields["type"] = name.into();
        let error = send(&self.engine, fields).unwrap_err();
        (error.code, error.message)
    }

    /// Gives the item's id.
    fn add(&self, item: Value) -> Value {
        self.ask("add", json!({"items": [item]}));
        self.ask("get", json!({"url": item["url"]}))["id"].clone()
    }

    fn page_at(&self, name: &str, time: Time) -> Value {
        self.add(json!({"url": url(name), "title": name, "time": time, "text": "Some text."}))
    }

    /// Each is seen a second after the one before.
    fn page(&self, name: &str) -> Value {
        self.rig.advance(1_000);
        self.page_at(name, self.rig.now())
    }

    fn item(&self, id: &Value) -> Value {
        self.ask("items", json!({"ids": [id]}))[0].clone()
    }

    fn project(&self, name: &str) -> Value {
        self.ask("createProject", json!({"name": name}))["id"].clone()
    }

    fn activate(&self, project: &Value) {
        self.ask("configure", json!({"settings": {"activeProject": project}}));
    }

    /// Makes a room that holds one item.
    fn shelve(&self, id: &Value, project: &Value, name: &str) -> Value {
        let room = self.ask("createRoom", json!({"project": project, "name": name}))["id"].clone();
        self.ask("assignRoom", json!({"ids": [id], "project": project, "room": room}));
        room
    }

    fn tag(&self, id: &Value, tag: &str) {
        self.ask("tagItems", json!({"ids": [id], "add": [tag], "remove": []}));
    }

    /// The titles on the timeline.
    fn listed(&self, filter: Value) -> Value {
        let page = self.ask("timeline", json!({"filter": filter, "offset": 0, "limit": 100}));
        each(&page["entries"], "/item/title")
    }

    fn found(&self, query: &str) -> Value {
        each(&self.ask("search", json!({"query": query, "mode": "words"}))["hits"], "/id")
    }
}
