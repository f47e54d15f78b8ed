//! A network that plays prepared replies and keeps every request, for tests.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::{Http, Request, Response, Unreachable};

/// With no reply left it is unreachable. Sleeping takes no time, so a stalled body times out at once.
#[derive(Default)]
pub struct ScriptedHttp {
    replies: RefCell<VecDeque<Response>>,
    pub requests: RefCell<Vec<Request>>,
    pub sleeps: RefCell<Vec<Duration>>,
}

impl ScriptedHttp {
    pub fn push(&self, response: Response) {
        self.replies.borrow_mut().push_back(response);
    }

    /// The body arrives a few bytes at a time.
    pub fn reply(&self, status: u16, headers: &[(&str, &str)], body: impl ToString) {
        let chunks = Vec::from_iter(body.to_string().as_bytes().chunks(7).map(|c| Ok(c.to_vec())));
        let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        self.push(Response { status, headers, body: stream::iter(chunks).boxed_local() });
    }

    pub fn stream(&self, events: &[Value]) {
        self.reply(200, &[], String::from_iter(events.iter().map(|e| format!("data: {e}\n\n"))));
    }

    /// A whole chat reply, in OpenAI's dialect.
    pub fn say(&self, text: &str) {
        self.stream(&[json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]})]);
    }

    pub fn bodies(&self) -> Vec<Value> {
        let requests = self.requests.borrow();
        requests.iter().filter_map(|sent| serde_json::from_str(sent.body.as_ref()?).ok()).collect()
    }
}

#[async_trait(?Send)]
impl Http for ScriptedHttp {
    async fn send(&self, request: Request) -> Result<Response, Unreachable> {
        self.requests.borrow_mut().push(request);
        self.replies.borrow_mut().pop_front().ok_or(Unreachable)
    }

    async fn sleep(&self, duration: Duration) {
        self.sleeps.borrow_mut().push(duration);
    }

    fn random(&self) -> f64 {
        1.0
    }
}
