//! Clients for the optional model providers: Gemini, OpenAI, Anthropic and compatible servers.
//!
//! Nothing here knows the browser or the archive. Dropping a call's future cancels its request.

mod client;
mod dialect;
mod embeddings;
mod endpoint;
mod failure;
mod http;
mod prompt;
pub mod scripted;
mod sse;
mod thinking;

pub use client::Client;
pub use endpoint::{BUILT_IN, presets, trial_keys};
pub use failure::{Cause, Failure};
pub use http::{Body, Http, Request, Response, Unreachable};
pub use prompt::Prompt;
