//! OpenAI's Chat Completions API, which compatible servers share.

use retrace_protocol::assist::Provider;
use serde_json::{Value, json};

use super::{Delta, Dialect, MAX_OUTPUT_TOKENS};
use crate::endpoint::{Endpoint, OPENAI_DEFAULT};
use crate::{Cause, Prompt};

/// A local server's whole context is often 4,096 tokens.
const LOCAL_OUTPUT_TOKENS: u32 = 1_536;

pub struct OpenAi;

impl Dialect for OpenAi {
    fn chat_url(&self, endpoint: &Endpoint) -> String {
        endpoint.url(&["chat", "completions"], &[])
    }

    fn chat_body(&self, endpoint: &Endpoint, prompt: &Prompt) -> Value {
        let messages = prompt.messages.iter();
        let messages = messages.map(|turn| json!({"role": turn.speaker, "content": turn.text}));
        let mut body =
            json!({"model": endpoint.model, "messages": Vec::from_iter(messages), "stream": true});
        // OpenAI's reasoning models reject the older name, and Ollama knows only that one.
        match endpoint.provider {
            Provider::Openai => body["max_completion_tokens"] = json!(MAX_OUTPUT_TOKENS),
            _ => body["max_tokens"] = json!(LOCAL_OUTPUT_TOKENS),
        }
        // Left out, the project's setting decides whether OpenAI keeps the prompt. Other servers
        // may reject a field that they do not know.
        if endpoint.is_at(Provider::Openai) {
            body["store"] = json!(false);
        }
        body
    }

    fn add_schema(&self, schema: &Value, body: &mut Value) {
        body["response_format"] = json!({
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": true, "schema": schema},
        });
    }

    fn skip_thinking(&self, endpoint: &Endpoint, body: &mut Value) {
        // Ollama thinks by default, within the small cap. OpenAI's values differ by model.
        if endpoint.provider == Provider::Compatible || endpoint.model == OPENAI_DEFAULT {
            body["reasoning_effort"] = json!("none");
        }
    }

    fn delta(&self, event: &Value) -> Delta {
        let choice = &event["choices"][0];
        let refused = choice["delta"]["refusal"].as_str().is_some_and(|text| !text.is_empty());
        let end = match choice["finish_reason"].as_str() {
            _ if refused => Some(Err(Cause::Blocked)),
            None | Some("") => None,
            Some("length") => Some(Err(Cause::CutOff)),
            Some("content_filter") => Some(Err(Cause::Blocked)),
            Some(_) => Some(Ok(())),
        };
        Delta { text: choice["delta"]["content"].as_str().unwrap_or_default().to_owned(), end }
    }

    fn models_query(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}
