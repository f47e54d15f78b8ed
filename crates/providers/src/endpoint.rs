//! Where each provider is, and how it is addressed.

use retrace_protocol::assist::{ModelChoice, Preset, Provider, ProviderKeys, TrialKey};
use retrace_protocol::{Error, Result};
use serde_json::Value;
use url::Url;

use crate::http::Request;

pub(crate) const OPENAI_DEFAULT: &str = "gpt-6-luna";
/// Requests under this address go to the browser's own model, and never to the network.
pub const BUILT_IN: &str = "browser://language-model";
const MAX_KEY_BYTES: usize = 2_000;

pub fn presets() -> Vec<Preset> {
    [
        Provider::Gemini,
        Provider::Openai,
        Provider::Anthropic,
        Provider::Compatible,
        Provider::BuiltIn,
    ]
    .map(preset)
    .into()
}

fn preset(provider: Provider) -> Preset {
    let (name, base, chat, embedding): (_, _, &[&str], &[&str]) = match provider {
        Provider::Gemini => (
            "Gemini",
            "https://generativelanguage.googleapis.com/v1beta",
            &["gemini-3.5-flash-lite", "gemini-3.8-flash"],
            &[],
        ),
        Provider::Openai => {
            ("OpenAI", "https://api.openai.com/v1", &[OPENAI_DEFAULT], &["text-embedding-3-small"])
        }
        Provider::Anthropic => (
            "Anthropic",
            "https://api.anthropic.com/v1",
            &["claude-haiku-4-5", "claude-sonnet-5"],
            &[],
        ),
        Provider::Compatible => ("Compatible server", "http://localhost:11434/v1", &[], &[]),
        Provider::BuiltIn => ("Built-in model", BUILT_IN, &["built-in"], &[]),
    };
    let owned = |models: &[&str]| models.iter().map(|&model| model.to_owned()).collect();
    Preset {
        provider,
        name: name.into(),
        base: base.into(),
        chat_models: owned(chat),
        embedding_models: owned(embedding),
    }
}

pub(crate) struct Endpoint {
    pub provider: Provider,
    /// What messages call it.
    pub name: String,
    pub model: String,
    base: Url,
    pub key: Option<String>,
}

impl Endpoint {
    pub fn new(choice: &ModelChoice, keys: &ProviderKeys) -> Result<Self> {
        let preset = preset(choice.provider);
        let own_server = choice.provider == Provider::Compatible;
        let base = match own_server {
            true => server_address(&choice.server)?,
            false => Url::parse(&preset.base).expect("a preset's address is valid"),
        };
        Ok(Self {
            provider: choice.provider,
            name: if own_server { base.authority().to_owned() } else { preset.name },
            model: choice.model.trim().to_owned(),
            key: keys.0.get(&base.origin().ascii_serialization()).cloned(),
            base,
        })
    }

    /// Also when that provider's address was entered as a compatible server.
    pub fn is_at(&self, provider: Provider) -> bool {
        Url::parse(&preset(provider).base).is_ok_and(|base| base.origin() == self.base.origin())
    }

    /// Each segment is escaped, so a model's name cannot reach another path.
    pub fn url(&self, segments: &[&str], query: &[(&str, &str)]) -> String {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url.into()
    }

    pub fn request(&self, url: String, body: Option<&Value>) -> Request {
        let mut headers = Vec::from_iter(self.key.iter().map(|key| match self.provider {
            Provider::Gemini => ("x-goog-api-key", key.clone()),
            Provider::Anthropic => ("x-api-key", key.clone()),
            _ => ("authorization", format!("Bearer {key}")),
        }));
        if self.provider == Provider::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".into()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
        }
        headers.extend(body.map(|_| ("content-type", "application/json".into())));
        Request { url, headers, body: body.map(Value::to_string) }
    }
}

/// The keys with which to try `key` at the chosen server, without saving it.
pub fn trial_keys(choice: &ModelChoice, key: &TrialKey) -> Result<ProviderKeys> {
    let key = key.0.trim();
    if !(1..=MAX_KEY_BYTES).contains(&key.len()) || !key.bytes().all(|it| it.is_ascii_graphic()) {
        let problem = "expected up to 2,000 plain letters, digits and signs, with no spaces";
        return Err(Error::bad_field("key", problem));
    }
    let origin = Endpoint::new(choice, &ProviderKeys::default())?.base.origin();
    Ok(ProviderKeys([(origin.ascii_serialization(), key.to_owned())].into()))
}

fn server_address(address: &str) -> Result<Url> {
    let bad = |problem| Error::bad_field("server", problem);
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| bad("expected an address such as http://localhost:11434/v1"))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(bad("leave passwords and parameters out of the address; use the key field"));
    }
    Ok(url)
}
