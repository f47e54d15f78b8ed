//! Tells one failure from another, and says what to do about each.

use std::fmt;
use std::time::Duration;

use retrace_protocol::{Error, ErrorCode};
use serde_json::Value;

use crate::endpoint::Endpoint;

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    NoKey,
    BadKey,
    /// Anthropic's answer to an organisation with zero data retention.
    BrowserRefused,
    /// A 403 with no explanation, as Ollama gives an origin that it does not know.
    OriginRefused,
    Quota,
    RateLimit {
        wait: Option<Duration>,
    },
    NoSuchModel,
    /// Something answers there, but not with this API.
    NoSuchAddress,
    TooLong,
    Blocked,
    CutOff,
    /// The reply reached its limit before any of the answer.
    OnlyThought,
    Empty,
    Unreadable,
    Unreachable,
    TimedOut,
    Overloaded,
    /// A fault of the server's, in its own words.
    Failed(String),
    /// Any other refusal, in the provider's words.
    Rejected(String),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct Failure {
    pub cause: Cause,
    provider: String,
    model: String,
}

const SPENT: [&str; 7] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "billing_error",
    "PerDay",
];
const BAD_KEY: [&str; 3] = ["API_KEY_INVALID", "invalid_api_key", "authentication_error"];
const RETIRED: [&str; 3] = ["model_not_found", "no longer available", "has been deprecated"];
const TOO_LONG: [&str; 5] = [
    "too large to process",
    "context_length_exceeded",
    "exceed_context_size",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];
const SLOW_DOWN: [&str; 3] = ["rate_limit", "slow_down", "RESOURCE_EXHAUSTED"];
const BUSY: [&str; 4] = ["overloaded", "Overloaded", "UNAVAILABLE", "busy"];
const FAULT: [&str; 3] = ["api_error", "server_error", "INTERNAL"];

impl Cause {
    /// `reply` is the body, as a string if it is not JSON. Within a stream the status is 200, so
    /// the codes in the body must be enough.
    pub(crate) fn of_error(status: u16, reply: &Value) -> Self {
        let reply = reply.get(0).unwrap_or(reply);
        let error = reply.get("error").unwrap_or(reply);
        // A proxy's page says nothing that can be used.
        let is_page = error.as_str().is_some_and(|text| text.trim_start().starts_with('<'));
        let error = if is_page { &Value::Null } else { error };
        let text = error.to_string();
        let says = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let message = Some(reply).filter(|_| !is_page).and_then(message_of);
        match status {
            401 if says(&["CORS"]) => Self::BrowserRefused,
            _ if status == 401 || says(&BAD_KEY) => Self::BadKey,
            403 if message.is_none() => Self::OriginRefused,
            _ if status == 402 || says(&SPENT) => Self::Quota,
            _ if says(&RETIRED) || (status == 404 && says(&["model", "Model"])) => {
                Self::NoSuchModel
            }
            _ if matches!(status, 404 | 405) || says(&["Unexpected endpoint"]) => {
                Self::NoSuchAddress
            }
            _ if status == 413 || says(&TOO_LONG) => Self::TooLong,
            _ if status == 429 || says(&SLOW_DOWN) => Self::RateLimit { wait: retry_delay(error) },
            _ if matches!(status, 408 | 409) || says(&BUSY) => Self::Overloaded,
            _ if status >= 500 || (status == 200 && says(&FAULT)) => {
                message.map_or(Self::Overloaded, Self::Failed)
            }
            _ => Self::Rejected(message.unwrap_or_else(|| format!("HTTP {status}"))),
        }
    }
}

/// The explanation, wherever the server puts it.
fn message_of(reply: &Value) -> Option<String> {
    match reply {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Array(entries) => entries.iter().find_map(message_of),
        Value::Object(fields) => ["message", "error", "detail", "msg"]
            .iter()
            .find_map(|&name| fields.get(name).and_then(message_of)),
        _ => None,
    }
}

/// Gemini gives its delay in the body, as "12s".
fn retry_delay(error: &Value) -> Option<Duration> {
    let delay =
        error["details"].as_array()?.iter().find_map(|entry| entry["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

impl Failure {
    pub(crate) fn new(mut cause: Cause, endpoint: &Endpoint) -> Self {
        // Some servers quote the key back.
        if let (Cause::Rejected(message) | Cause::Failed(message), Some(key)) =
            (&mut cause, &endpoint.key)
        {
            *message = message.replace(key, "[key]");
        }
        Self { cause, provider: endpoint.name.clone(), model: endpoint.model.clone() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { cause, provider, model } = self;
        match cause {
            Cause::NoKey => write!(out, "No key is saved for {provider}. Add one in Settings."),
            Cause::BadKey => {
                write!(out, "{provider} did not accept the key. Check it in Settings.")
            }
            Cause::BrowserRefused => write!(
                out,
                "{provider} does not let this organisation call it from a browser, as with zero \
                 data retention. The key itself may be fine."
            ),
            Cause::OriginRefused => write!(
                out,
                "{provider} refuses requests from this extension. For Ollama, set OLLAMA_ORIGINS \
                 as Settings shows and restart it."
            ),
            Cause::Quota => write!(
                out,
                "Your {provider} quota or credit is used up. Check your plan, or wait until it renews."
            ),
            Cause::RateLimit { wait } => {
                write!(out, "{provider} is limiting how fast you may ask. Try again ")?;
                match wait.map(|wait| wait.as_secs()).filter(|&seconds| seconds > 1) {
                    Some(seconds) => write!(out, "in {seconds} seconds."),
                    None => write!(out, "shortly."),
                }
            }
            Cause::NoSuchModel => write!(
                out,
                "{provider} has no model “{model}” at this address. It may have been retired; \
                 choose another in Settings."
            ),
            Cause::NoSuchAddress => write!(
                out,
                "{provider} answers, but has no model service at this address. Check the address: \
                 it usually ends in /v1."
            ),
            Cause::OnlyThought => write!(
                out,
                "{model} used up its reply on thinking, and gave no answer. Choose a model that \
                 thinks less, or turn its thinking off."
            ),
            Cause::Failed(why) => write!(out, "{provider} could not answer: {why:.300}"),
            Cause::TooLong => write!(out, "The text is longer than {model} can read at once."),
            Cause::Blocked => write!(out, "{provider} blocked the reply under its content rules."),
            Cause::CutOff => write!(out, "The reply from {provider} was cut off before its end."),
            Cause::Empty => write!(out, "{provider} sent an empty reply."),
            Cause::Unreadable => write!(out, "{provider} sent a reply that could not be read."),
            Cause::Unreachable => write!(
                out,
                "{provider} could not be reached. Check the connection, and that it is running."
            ),
            Cause::TimedOut => write!(out, "{provider} took too long to answer."),
            Cause::Overloaded => write!(out, "{provider} is busy or down. Try again later."),
            Cause::Rejected(why) => write!(out, "{provider} refused the request: {why:.300}"),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(ErrorCode::Provider, failure.to_string())
    }
}
