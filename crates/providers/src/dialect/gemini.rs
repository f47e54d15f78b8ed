//! Google's Gemini API.

use retrace_protocol::assist::{ModelInfo, Speaker};
use serde_json::{Value, json};

use super::{Delta, Dialect, MAX_OUTPUT_TOKENS};
use crate::endpoint::Endpoint;
use crate::{Cause, Prompt};

pub struct Gemini;

impl Dialect for Gemini {
    fn chat_url(&self, endpoint: &Endpoint) -> String {
        let model = endpoint.model.trim_start_matches("models/");
        endpoint.url(&["models", &format!("{model}:streamGenerateContent")], &[("alt", "sse")])
    }

    fn chat_body(&self, _: &Endpoint, prompt: &Prompt) -> Value {
        let contents = Vec::from_iter(prompt.turns().map(|turn| {
            let role = if turn.speaker == Speaker::Assistant { "model" } else { "user" };
            json!({"role": role, "parts": [{"text": turn.text}]})
        }));
        json!({
            "systemInstruction": {"parts": [{"text": prompt.system()}]},
            "contents": contents,
            "generationConfig": {"maxOutputTokens": MAX_OUTPUT_TOKENS},
            // Left out, the project's setting decides whether Google keeps the prompt.
            "store": false,
        })
    }

    fn add_schema(&self, schema: &Value, body: &mut Value) {
        body["generationConfig"]["responseMimeType"] = json!("application/json");
        body["generationConfig"]["responseJsonSchema"] = schema.clone();
    }

    fn delta(&self, event: &Value) -> Delta {
        let candidate = &event["candidates"][0];
        let parts = candidate["content"]["parts"].as_array().into_iter().flatten();
        let spoken = parts.filter(|part| part["thought"] != true);
        let end = match candidate["finishReason"].as_str() {
            _ if event["promptFeedback"]["blockReason"].is_string() => Some(Err(Cause::Blocked)),
            None => None,
            Some("STOP") => Some(Ok(())),
            Some("SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII") => {
                Some(Err(Cause::Blocked))
            }
            Some(_) => Some(Err(Cause::CutOff)),
        };
        Delta { text: spoken.filter_map(|part| part["text"].as_str()).collect(), end }
    }

    fn models_query(&self) -> &'static [(&'static str, &'static str)] {
        &[("pageSize", "1000")]
    }

    fn models(&self, page: &Value) -> Option<Vec<ModelInfo>> {
        let can_chat = |entry: &&Value| {
            let methods = entry["supportedGenerationMethods"].as_array();
            methods.is_some_and(|methods| methods.contains(&json!("generateContent")))
        };
        let models = page["models"].as_array()?.iter().filter(can_chat).filter_map(|entry| {
            let id = entry["name"].as_str()?.trim_start_matches("models/").to_owned();
            Some(ModelInfo { id, shutdown_date: None })
        });
        Some(models.collect())
    }
}
