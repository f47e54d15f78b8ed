//! The client against scripted replies: streams, failures and retries.

use std::rc::Rc;
use std::time::Duration;

use futures::executor::block_on;
use futures::{StreamExt, stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::assist::Provider::{self, Anthropic, Compatible, Gemini, Openai};
use retrace_protocol::assist::{ModelChoice, ProviderKeys, SentMessage, Speaker, TrialKey};
use retrace_providers::scripted::ScriptedHttp;
use retrace_providers::{Cause, Client, Failure, Prompt, Response, trial_keys};
use serde_json::{Value, json};

const KEY: &str = "secret-otter";

fn client_at(provider: Provider, server: &str) -> (Rc<ScriptedHttp>, Result<Client, String>) {
    let origins = ["generativelanguage.googleapis.com", "api.openai.com", "api.anthropic.com"];
    let keys = ProviderKeys(origins.map(|host| (format!("https://{host}"), KEY.into())).into());
    let choice = ModelChoice { provider, model: "m".into(), server: server.into() };
    let http = Rc::new(ScriptedHttp::default());
    (http.clone(), Client::new(http, &choice, &keys).map_err(|error| error.message))
}

fn client(provider: Provider) -> (Rc<ScriptedHttp>, Client) {
    let (http, client) = client_at(provider, "http://models.test/v1/");
    (http, client.unwrap())
}

fn chat(client: &Client) -> (String, Result<(), Failure>) {
    let messages = [(Speaker::System, "rules"), (Speaker::User, "hello")]
        .map(|(speaker, text)| SentMessage { speaker, text: text.into() });
    let prompt = Prompt { messages: messages.into(), schema: Some(json!({"type": "object"})) };
    let mut text = String::new();
    let outcome = block_on(client.chat(&prompt, |piece| text += piece));
    (text, outcome)
}

fn piece(provider: Provider, text: &str) -> Value {
    match provider {
        Gemini => json!({"candidates": [{"content": {"parts": [
            {"text": "hmm", "thought": true}, {"text": text},
        ]}}]}),
        Anthropic => json!({"delta": {"type": "text_delta", "text": text}}),
        _ => json!({"choices": [{"delta": {"content": text}, "finish_reason": null}]}),
    }
}

fn ending(provider: Provider, reason: &str) -> Value {
    match provider {
        Gemini => json!({"candidates": [{"finishReason": reason}]}),
        Anthropic => json!({"delta": {"stop_reason": reason}}),
        _ => json!({"choices": [{"delta": {}, "finish_reason": reason}]}),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn a_stream_cut_anywhere_gives_a_prefix_and_never_passes_for_whole(
        (provider, stop) in prop::sample::select(
            vec![(Gemini, "STOP"), (Openai, "stop"), (Anthropic, "end_turn")],
        ),
        pieces in prop::collection::vec("[a-z語🦦][ \n\"a-z]{0,6}", 1..5),
        cut in any::<prop::sample::Index>(),
    ) {
        let events = pieces.iter().map(|text| piece(provider, text)).chain([ending(provider, stop)]);
        let whole = Vec::from_iter(events.map(|event| format!("data: {event}"))).join("\r\n\r\n");
        let (http, client) = client(provider);
        http.reply(200, &[], &whole);
        prop_assert_eq!(chat(&client), (pieces.concat(), Ok(())));

        http.reply(200, &[], &whole[..whole.floor_char_boundary(cut.index(whole.len()))]);
        let (text, outcome) = chat(&client);
        prop_assert!(pieces.concat().starts_with(&text) && outcome.is_err());
    }

    #[test]
    fn thinking_is_dropped_however_it_is_split_and_a_tag_in_the_answer_stays(
        thought in "[a-z<>/語 \n]{0,12}",
        answer in "(<b>|\\[1\\]|[a-z語])(<think>|</think>|[a-z \n]){0,4}",
        size in 1usize..12,
    ) {
        let whole = Vec::from_iter(format!("\n<think>{thought}</think>\n\n{answer}").chars());
        let pieces = whole.chunks(size).map(|text| piece(Compatible, &String::from_iter(text)));
        let (http, client) = client(Compatible);
        http.stream(&Vec::from_iter(pieces.chain([ending(Compatible, "stop")])));
        prop_assert_eq!(chat(&client), (answer, Ok(())));
    }
}

#[test]
fn each_ending_has_its_own_cause() {
    for (provider, last, cause) in [
        (Gemini, ending(Gemini, "MAX_TOKENS"), Cause::CutOff),
        (Gemini, ending(Gemini, "SAFETY"), Cause::Blocked),
        (Gemini, json!({"promptFeedback": {"blockReason": "OTHER"}}), Cause::Blocked),
        (Gemini, json!({"error": {"status": "UNAVAILABLE"}}), Cause::Overloaded),
        (Openai, ending(Openai, "length"), Cause::CutOff),
        (Openai, ending(Openai, "content_filter"), Cause::Blocked),
        (Openai, json!({"choices": [{"delta": {"refusal": "No."}}]}), Cause::Blocked),
        (Openai, json!({"choices": []}), Cause::CutOff),
        (Anthropic, ending(Anthropic, "refusal"), Cause::Blocked),
        (Anthropic, json!({"error": {"type": "overloaded_error"}}), Cause::Overloaded),
    ] {
        let (http, client) = client(provider);
        http.stream(&[piece(provider, "So"), last]);
        let (text, outcome) = chat(&client);
        assert_eq!((text.as_str(), outcome.unwrap_err().cause), ("So", cause));
        assert_eq!(http.requests.borrow().len(), 1);
    }
}

#[test]
fn each_refusal_has_its_own_cause_and_only_passing_ones_are_retried() {
    let daily = json!({"details": [{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}]});
    let minute = |delay| json!({"details": [{"retryDelay": delay}]});
    let limit = |seconds| Cause::RateLimit { wait: Some(Duration::from_secs(seconds)) };
    for (status, error, cause, attempts) in [
        (400, json!({"details": [{"reason": "API_KEY_INVALID"}]}), Cause::BadKey, 1),
        (401, json!({"message": "CORS requests are not allowed"}), Cause::BrowserRefused, 1),
        (403, json!(null), Cause::OriginRefused, 1),
        (404, json!("model 'm' not found"), Cause::NoSuchModel, 1),
        (429, json!({"code": "credit_balance_exhausted"}), Cause::Quota, 1),
        (429, daily, Cause::Quota, 1),
        (429, minute("12s"), limit(12), 3),
        (429, minute("50s"), limit(50), 1),
        (500, json!({"message": "input is too large to process"}), Cause::TooLong, 1),
        (529, json!({"type": "overloaded_error"}), Cause::Overloaded, 3),
        (400, json!(format!("odd {KEY}")), Cause::Rejected("odd [key]".into()), 1),
    ] {
        let (http, client) = client(Openai);
        (0..4).for_each(|_| http.reply(status, &[], json!({"error": error})));
        assert_eq!(chat(&client).1.unwrap_err().cause, cause);
        assert_eq!(http.requests.borrow().len(), attempts, "{cause:?}");
    }
}

#[test]
fn waits_as_told_and_otherwise_backs_off() {
    let (http, client) = client(Openai);
    http.reply(429, &[("retry-after-ms", "250"), ("retry-after", "9")], "");
    http.reply(503, &[], "<html>");
    http.say("Done");
    assert_eq!(chat(&client), ("Done".into(), Ok(())));
    assert_eq!(*http.sleeps.borrow(), [Duration::from_millis(250), Duration::from_secs(2)]);

    http.reply(503, &[("x-should-retry", "false")], "");
    assert_eq!(chat(&client).1.unwrap_err().cause, Cause::Overloaded);
}

#[test]
fn a_rejected_option_is_dropped_once() {
    let (http, client) = client(Compatible);
    (0..3).for_each(|_| http.reply(400, &[], json!({"error": "'response_format' is unknown"})));
    assert!(chat(&client).1.is_err());
    let asked =
        Vec::from_iter(http.bodies().iter().map(|body| body["response_format"].is_object()));
    assert_eq!(asked, [true, false]);
}

#[test]
fn an_own_server_is_asked_not_to_think_and_keeps_the_schema_if_it_refuses_that() {
    let (http, client) = client(Compatible);
    http.reply(422, &[], json!({"detail": [{"msg": "Extra inputs are not permitted"}]}));
    http.say("Done");
    assert_eq!(chat(&client), ("Done".into(), Ok(())));
    let options =
        |body: Value| (body["reasoning_effort"].clone(), body["response_format"].is_object());
    let asked = Vec::from_iter(http.bodies().into_iter().map(options));
    assert_eq!(asked, [(json!("none"), true), (Value::Null, true)]);
}

#[test]
fn a_reply_that_is_all_thinking_says_so() {
    let reasoning = json!({"choices": [{"delta": {"reasoning": "Hmm"}}]});
    for thought in [reasoning, piece(Compatible, "<think>Hmm")] {
        let (http, client) = client(Compatible);
        http.stream(&[thought, ending(Compatible, "length")]);
        let (text, outcome) = chat(&client);
        assert_eq!((text.as_str(), outcome.unwrap_err().cause), ("", Cause::OnlyThought));
    }
}

#[test]
fn a_servers_own_explanation_is_shown_wherever_it_puts_it() {
    let memory = r#"{"error": {"type": "api_error", "message": "needs more memory"}}"#;
    for (status, body, shown, attempts) in [
        (500, memory, "could not answer: needs more memory", 1),
        (502, "no upstream\n", "could not answer: no upstream", 3),
        (502, "<html>Bad gateway</html>", "busy or down", 3),
        (400, r#"{"object": "error", "message": "bad role"}"#, "request: bad role", 2),
        (400, r#"[{"error": {"message": "bad role"}}]"#, "request: bad role", 2),
        (403, r#"{"detail": "no seat"}"#, "request: no seat", 2),
        (404, r#"{"error": "model 'm' not found"}"#, "has no model “m”", 1),
        (404, "404 page not found", "ends in /v1", 1),
        (200, r#"{"error": "Unexpected endpoint or method."}"#, "ends in /v1", 1),
    ] {
        let (http, client) = client(Compatible);
        (0..4).for_each(|_| http.reply(status, &[], body));
        let message = chat(&client).1.unwrap_err().to_string();
        assert!(message.contains(shown), "{message}");
        assert_eq!(http.requests.borrow().len(), attempts, "{message}");
    }
}

#[test]
fn a_list_of_models_gives_their_last_days_and_never_blames_one() {
    let (http, client) = client(Anthropic);
    let entries = json!([{"id": "a", "retires_at": "2027-03-01T00:00:00Z"}, {"id": "b"}]);
    http.reply(200, &[], json!({"data": entries}));
    let days = block_on(client.models()).unwrap().into_iter().map(|model| model.shutdown_date);
    assert_eq!(Vec::from_iter(days), [Some("2027-03-01".into()), None]);
    http.reply(404, &[], json!({"error": "no route /models"}));
    assert_eq!(block_on(client.models()).unwrap_err().cause, Cause::NoSuchAddress);
}

#[test]
fn a_provider_that_keeps_prompts_is_told_not_to_in_every_attempt() {
    for (provider, server, store) in [
        (Openai, "", json!(false)),
        (Gemini, "", json!(false)),
        (Compatible, "https://api.openai.com/v1/", json!(false)),
        (Compatible, "http://models.test/v1", Value::Null),
        (Anthropic, "", Value::Null),
    ] {
        let (http, client) = client_at(provider, server);
        (0..2).for_each(|_| http.reply(400, &[], json!({"error": "no schema, and no store"})));
        assert!(chat(&client.unwrap()).1.is_err());
        let sent = Vec::from_iter(http.bodies().iter().map(|body| body["store"].clone()));
        assert_eq!(sent, [store.clone(), store], "{provider:?} {server}");
    }
}

#[test]
fn a_key_on_trial_is_for_the_chosen_server_and_must_fit_a_header() {
    let choice =
        ModelChoice { provider: Openai, model: "m".into(), server: "http://m.test".into() };
    let tried = |key: &str| trial_keys(&choice, &TrialKey(key.into())).ok().map(|keys| keys.0);
    assert_eq!(tried(" new\n"), Some([("https://api.openai.com".into(), "new".into())].into()));
    for key in ["", "two words", "clé", &"k".repeat(2_001)] {
        assert_eq!(tried(key), None);
    }
}

#[test]
fn silence_no_network_and_nonsense_are_told_apart() {
    let (http, client) = client(Openai);
    http.push(Response { status: 200, headers: vec![], body: stream::pending().boxed_local() });
    http.reply(200, &[], "<html>Sign in to this network</html>");
    http.say(" ");
    let causes = [(); 4].map(|()| chat(&client).1.unwrap_err().cause);
    assert_eq!(causes, [Cause::TimedOut, Cause::Unreadable, Cause::Empty, Cause::Unreachable]);
}

#[test]
fn a_key_goes_only_to_its_own_origin_and_only_in_a_header() {
    for (provider, keyed) in [(Gemini, 1), (Openai, 1), (Anthropic, 1), (Compatible, 0)] {
        let (http, client) = client(provider);
        let _ = chat(&client);
        let sent = &http.requests.borrow()[0];
        assert_eq!(sent.headers.iter().filter(|(_, value)| value.contains(KEY)).count(), keyed);
        assert!(!format!("{} {:?}", sent.url, sent.body).contains(KEY));
    }
    assert_eq!(client(Compatible).1.chat_url(), "http://models.test/v1/chat/completions");
    for address in ["models.test:80", "file:///v1", "http://me:pw@models.test", "http://m.test?k=1"]
    {
        assert!(client_at(Compatible, address).1.err().unwrap().starts_with("server:"));
    }
}

#[test]
fn embeddings_are_placed_by_index_normalised_and_checked() {
    let (http, client) = client(Openai);
    let texts = ["é".repeat(5_000), String::new()];
    let embed = |second: Value| {
        http.reply(200, &[], json!({"data": [{"index": 1, "embedding": [3, 4]}, second]}));
        block_on(client.embed(&texts)).map_err(|failure| failure.cause)
    };
    let vectors = embed(json!({"index": 0, "embedding": "AAAAAAAAAEA="}));
    assert_eq!(vectors, Ok(vec![vec![0.0, 1.0], vec![0.6, 0.8]]));
    assert_eq!(http.bodies()[0]["input"], json!(["é".repeat(4_000), " "]));
    for (index, embedding) in
        [(1, json!([1, 0])), (2, json!([1, 0])), (0, json!([1])), (0, json!([0, 0]))]
    {
        assert_eq!(embed(json!({"index": index, "embedding": embedding})), Err(Cause::Unreadable));
    }
}
