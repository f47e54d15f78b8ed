//! A provider that refuses some passages, or all of them.

use std::cell::Cell;
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use retrace_providers::{Http, Request, Response, Unreachable};

use super::*;

/// Refuses a batch with any text that holds `refused`.
struct Choosy {
    refused: Cell<&'static str>,
    status: u16,
    requests: Cell<u32>,
}

#[async_trait(?Send)]
impl Http for Choosy {
    async fn send(&self, request: Request) -> Result<Response, Unreachable> {
        self.requests.update(|count| count + 1);
        let sent: Value = serde_json::from_str(&request.body.unwrap()).unwrap();
        let texts = sent["input"].as_array().unwrap().iter().flat_map(Value::as_str);
        let vector = |text: &str| [0.01, f32::from(text.contains("kelp"))];
        let data =
            texts.clone().enumerate().map(|(at, it)| json!({"index": at, "embedding": vector(it)}));
        let (status, body) = match texts.clone().any(|text| text.contains(self.refused.get())) {
            true => (self.status, json!({"error": {"message": "cannot take that"}})),
            false => (200, json!({"data": Vec::from_iter(data)})),
        };
        let body = stream::iter([Ok(body.to_string().into_bytes())]).boxed_local();
        Ok(Response { status, headers: Vec::new(), body })
    }

    async fn sleep(&self, _: Duration) {}

    fn random(&self) -> f64 {
        0.5
    }
}

fn desk(refused: &'static str, status: u16) -> (Rc<Choosy>, Desk) {
    let http = Rc::new(Choosy { refused: refused.into(), status, requests: Cell::default() });
    let rig = Rig { http: http.clone(), ..Rig::default() };
    let desk = Desk { engine: rig.open().unwrap(), rig, http: Rc::default() };
    desk.adopt(json!({"embedding": {"provider": "openai", "model": "m"}}));
    let texts = (0..20).map(|nth| match nth {
        7 => "Some poison.".into(),
        12 => "Giant kelp.".into(),
        _ => format!("Note {nth}."),
    });
    let item =
        |(nth, text)| json!({"url": format!("https://a.example/{nth}"), "title": "", "text": text});
    desk.send("add", json!({"items": Vec::from_iter(texts.enumerate().map(item))}));
    desk.rig.settle(&desk.engine);
    (http, desk)
}

fn best(desk: &Desk, query: &str, mode: &str) -> Value {
    desk.send("search", json!({"query": query, "mode": mode}))["hits"][0]["url"].take()
}

#[test]
fn a_passage_that_is_always_refused_holds_up_no_other_and_is_not_sent_again() {
    for status in [400, 413, 500] {
        let (http, mut desk) = desk("poison", status);
        assert_eq!(desk.send("status", json!({}))["pending"], 0);
        assert_eq!(best(&desk, "kelp", "meaning"), "https://a.example/12");
        assert_eq!(best(&desk, "poison", "words"), "https://a.example/7");
        let requests = http.requests.get();
        desk.engine = desk.rig.open().unwrap();
        desk.adopt(json!({"embedding": {"provider": "openai", "model": "m"}}));
        desk.rig.settle(&desk.engine);
        assert_eq!(http.requests.get(), requests);
    }
}

#[test]
fn a_provider_that_refuses_everything_costs_no_passage_its_vector() {
    let (http, desk) = desk("", 400);
    let status = desk.send("status", json!({}));
    assert_eq!((&status["pending"], &status["problem"]["code"]), (&json!(20), &json!("provider")));
    http.refused.set("nothing");
    desk.rig.settle(&desk.engine);
    assert_eq!(best(&desk, "kelp", "meaning"), "https://a.example/12");
}
