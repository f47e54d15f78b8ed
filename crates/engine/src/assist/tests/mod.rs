//! Drives the engine by its messages, with a scripted provider.

mod answers;
mod ask;
mod context;
mod deep;
mod embedding;
mod log;
mod summary;

use std::rc::Rc;

use retrace_protocol::Time;
use retrace_providers::scripted::ScriptedHttp;
use serde_json::{Value, json};

use crate::Engine;
use crate::testing::{Rig, send};

const KELP: &str = "https://shore.example/kelp";
const STARTER: &str = "https://oven.example/starter";
const ABOUT_KELP: &str = "How fast does giant kelp grow?";

struct Desk {
    rig: Rig,
    http: Rc<ScriptedHttp>,
    engine: Engine,
}

impl Desk {
    /// Holds a page on kelp and one on sourdough.
    fn new() -> Self {
        let http = Rc::new(ScriptedHttp::default());
        let rig = Rig { http: http.clone(), ..Rig::default() };
        let desk = Self { engine: rig.open().unwrap(), rig, http };
        desk.add(KELP, "Giant kelp", "How fast does giant kelp grow? Half a metre a day.", 0);
        desk.add(STARTER, "Sourdough starter", "Feed a sourdough starter flour daily.", 0);
        desk
    }

    fn with_provider() -> Self {
        let desk = Self::new();
        desk.adopt(json!({"chat": {"provider": "openai", "model": "m"}}));
        desk
    }

    fn adopt(&self, assist: Value) {
        let keys = json!({"https://api.openai.com": "secret"});
        self.send("adopt", json!({"settings": {"assist": assist}, "keys": keys}));
    }

    fn send(&self, kind: &str, mut fields: Value) -> Value {
        fields["type"] = json!(kind);
        send(&self.engine, fields).unwrap()
    }

    fn add(&self, url: &str, title: &str, text: &str, age: Time) {
        let item = json!({"url": url, "title": title, "text": text, "time": self.rig.now() - age});
        self.send("add", json!({"items": [item]}));
        self.rig.settle(&self.engine);
    }

    /// The turns alternate from a prompt.
    fn chat(&self, url: &str, turns: &[&str]) {
        let roles = ["user", "assistant"].into_iter().cycle();
        let turns = Vec::from_iter(
            roles.zip(turns).map(|(role, text)| json!({"role": role, "text": text})),
        );
        self.send("add", json!({"items": [{"url": url, "title": "A chat", "turns": turns}]}));
        self.rig.settle(&self.engine);
    }

    fn ask(&self, question: &str) -> Value {
        self.send("ask", json!({"question": question}))
    }

    fn block(&self, site: &str) {
        self.send("setRule", json!({"pattern": site, "level": "nothing"}));
    }

    fn log(&self) -> Vec<Value> {
        serde_json::from_value(self.send("chatLog", json!({"project": 0}))).unwrap()
    }

    /// The text of each message in each request so far.
    fn prompts(&self) -> Vec<Vec<String>> {
        self.http.bodies().iter().map(|body| texts(&body["messages"], "content")).collect()
    }

    fn stores(&self, text: &str) -> bool {
        self.rig.store.rows.borrow().values().any(|row| String::from_utf8_lossy(row).contains(text))
    }
}

fn texts(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

fn records(message: &str) -> Vec<Value> {
    message.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The text and address of every link in some blocks.
fn links(value: &Value) -> Vec<(String, String)> {
    match value {
        Value::Object(run) if run.get("link").is_some_and(Value::is_string) => {
            let text = |field: &str| run[field].as_str().unwrap().to_owned();
            vec![(text("text"), text("link"))]
        }
        Value::Object(fields) => fields.values().flat_map(links).collect(),
        Value::Array(entries) => entries.iter().flat_map(links).collect(),
        _ => Vec::new(),
    }
}
