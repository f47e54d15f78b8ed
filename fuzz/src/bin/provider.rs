//! Any reply is read or refused, and a stream gives the same text however the network cuts it.

#![no_main]

use std::rc::Rc;

use futures::executor::block_on;
use futures::{StreamExt, stream};
use retrace_protocol::assist::{ModelChoice, Provider, ProviderKeys};
use retrace_providers::scripted::ScriptedHttp;
use retrace_providers::{Client, Prompt, Response};

fn client(provider: Provider, status: u16, body: &[u8], chunk_bytes: usize) -> Client {
    let http = Rc::new(ScriptedHttp::default());
    let chunks: Vec<_> = body.chunks(chunk_bytes).map(|chunk| Ok(chunk.to_vec())).collect();
    http.push(Response { status, headers: Vec::new(), body: stream::iter(chunks).boxed_local() });
    let hosts = ["generativelanguage.googleapis.com", "api.openai.com", "api.anthropic.com"];
    let keys = ProviderKeys(hosts.map(|host| (format!("https://{host}"), "key".into())).into());
    let choice = ModelChoice { provider, model: "model".into(), server: String::new() };
    Client::new(http, &choice, &keys).unwrap()
}

fn chat(client: Client) -> (String, bool) {
    let mut text = String::new();
    let prompt = Prompt { messages: Vec::new(), schema: None };
    let whole = block_on(client.chat(&prompt, |piece| text += piece)).is_ok();
    (text, whole)
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for provider in [Provider::Gemini, Provider::Openai, Provider::Anthropic] {
        let answering = |status| client(provider, status, body, usize::MAX);
        assert_eq!(chat(answering(200)), chat(client(provider, 200, body, 1 + body.len() % 7)));
        assert!(!chat(answering(400)).1 && !chat(answering(429)).1);
        block_on(answering(200).models()).ok();
        if let Ok(vectors) = block_on(answering(200).embed(&["one".into(), "two".into()])) {
            assert_eq!(vectors.len(), 2);
            assert!(vectors.iter().flatten().all(|value| value.is_finite()));
        }
    }
});
