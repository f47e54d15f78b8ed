//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Delta, Dialect, MAX_OUTPUT_TOKENS};
use crate::endpoint::Endpoint;
use crate::{Cause, Prompt};

pub struct Anthropic;

impl Dialect for Anthropic {
    fn chat_url(&self, endpoint: &Endpoint) -> String {
        endpoint.url(&["messages"], &[])
    }

    fn chat_body(&self, endpoint: &Endpoint, prompt: &Prompt) -> Value {
        let turns = prompt.turns().map(|turn| json!({"role": turn.speaker, "content": turn.text}));
        json!({
            "model": endpoint.model,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "system": prompt.system(),
            "messages": Vec::from_iter(turns),
            "stream": true,
        })
    }

    fn add_schema(&self, schema: &Value, body: &mut Value) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }

    fn delta(&self, event: &Value) -> Delta {
        let delta = &event["delta"];
        let text = delta["text"].as_str().filter(|_| delta["type"] == "text_delta");
        let end = delta["stop_reason"].as_str().map(|reason| match reason {
            "end_turn" | "stop_sequence" => Ok(()),
            "refusal" => Err(Cause::Blocked),
            _ => Err(Cause::CutOff),
        });
        Delta { text: text.unwrap_or_default().to_owned(), end }
    }

    fn models_query(&self) -> &'static [(&'static str, &'static str)] {
        &[("limit", "1000")]
    }
}
