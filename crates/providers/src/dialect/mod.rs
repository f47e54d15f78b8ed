//! The three ways of spelling a chat request and its reply.

mod anthropic;
mod gemini;
mod openai;

use retrace_protocol::assist::{ModelInfo, Provider};
use serde_json::Value;

use crate::endpoint::Endpoint;
use crate::{Cause, Prompt};

/// Thinking counts against this, so it is far more than an answer needs.
const MAX_OUTPUT_TOKENS: u32 = 4_096;

/// What one event of a reply holds.
pub(crate) struct Delta {
    pub text: String,
    pub end: Option<Result<(), Cause>>,
}

pub(crate) trait Dialect {
    fn chat_url(&self, endpoint: &Endpoint) -> String;

    fn chat_body(&self, endpoint: &Endpoint, prompt: &Prompt) -> Value;

    /// Asks for JSON of this shape. A model may reject that, and a reply can do without.
    fn add_schema(&self, schema: &Value, body: &mut Value);

    /// Asks the model not to think first, where it is known how. A model may reject that too.
    fn skip_thinking(&self, _endpoint: &Endpoint, _body: &mut Value) {}

    fn delta(&self, event: &Value) -> Delta;

    /// The query that asks for the most models that one page may hold.
    fn models_query(&self) -> &'static [(&'static str, &'static str)];

    fn models(&self, page: &Value) -> Option<Vec<ModelInfo>> {
        let entries = page["data"].as_array()?.iter();
        let models = entries.filter_map(|entry| {
            // OpenAI gives a day, and Anthropic a time.
            let ends = entry["shutdown_date"].as_str().or(entry["retires_at"].as_str());
            let shutdown_date = ends.and_then(|time| time.split('T').next()).map(str::to_owned);
            Some(ModelInfo { id: entry["id"].as_str()?.to_owned(), shutdown_date })
        });
        Some(models.collect())
    }
}

pub(crate) fn of(provider: Provider) -> &'static dyn Dialect {
    match provider {
        Provider::Gemini => &gemini::Gemini,
        Provider::Anthropic => &anthropic::Anthropic,
        Provider::Openai | Provider::Compatible | Provider::BuiltIn => &openai::OpenAi,
    }
}

/// Whether a refusal is about something that `add_schema` adds.
pub(crate) fn names_the_schema(message: &str) -> bool {
    let message = message.to_lowercase().replace('_', "");
    ["responseformat", "schema", "responsemimetype", "outputconfig", "grammar"]
        .iter()
        .any(|option| message.contains(option))
}
