//! Makes the calls: time-outs, retries and streaming.

use std::rc::Rc;
use std::time::Duration;

use futures::StreamExt;
use retrace_protocol::assist::{ModelChoice, ModelInfo, Provider, ProviderKeys};
use serde_json::Value;

use crate::dialect::{self, Dialect};
use crate::endpoint::Endpoint;
use crate::http::{Body, Http, Request, Response, within};
use crate::sse::EventReader;
use crate::thinking::ThinkingFilter;
use crate::{Cause, Failure, Prompt, embeddings};

const ATTEMPTS: u32 = 3;
/// Asked to wait longer than this, we tell the user instead.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_secs(60);
/// A local server may first load its model, then read the prompt on a slow processor.
const LOCAL_SILENCE: Duration = Duration::from_secs(240);
const WHOLE_REPLY: Duration = Duration::from_secs(600);
const MAX_BODY_BYTES: usize = 32 << 20;
const MAX_ERROR_BYTES: usize = 4 << 10;
const MAX_TEXT_BYTES: usize = 64 << 10;

/// One model at one provider.
pub struct Client {
    http: Rc<dyn Http>,
    endpoint: Endpoint,
    dialect: &'static dyn Dialect,
}

impl Client {
    pub fn new(
        http: Rc<dyn Http>,
        choice: &ModelChoice,
        keys: &ProviderKeys,
    ) -> retrace_protocol::Result<Self> {
        let endpoint = Endpoint::new(choice, keys)?;
        let client = Self { http, endpoint, dialect: dialect::of(choice.provider) };
        if client.endpoint.key.is_none() && !client.is_own_server() {
            return Err(client.failure(Cause::NoKey).into());
        }
        Ok(client)
    }

    pub fn model(&self) -> &str {
        &self.endpoint.model
    }

    pub fn chat_url(&self) -> String {
        self.dialect.chat_url(&self.endpoint)
    }

    /// Such a server is likely to be slow and to have a small context.
    pub fn is_own_server(&self) -> bool {
        matches!(self.endpoint.provider, Provider::Compatible | Provider::BuiltIn)
    }

    /// Hands the reply to `on_text` piece by piece. A failure can follow some text.
    pub async fn chat(
        &self,
        prompt: &Prompt,
        mut on_text: impl FnMut(&str),
    ) -> Result<(), Failure> {
        let reply = async { self.read_stream(self.start_chat(prompt).await?, &mut on_text).await };
        let outcome = within(&*self.http, WHOLE_REPLY, reply).await;
        outcome.unwrap_or(Err(Cause::TimedOut)).map_err(|cause| self.failure(cause))
    }

    pub async fn models(&self) -> Result<Vec<ModelInfo>, Failure> {
        let url = self.endpoint.url(&["models"], self.dialect.models_query());
        let request = self.endpoint.request(url, None);
        match self.fetch_json(request, |page| self.dialect.models(page)).await {
            // No model was asked for.
            Err(Failure { cause: Cause::NoSuchModel, .. }) => {
                Err(self.failure(Cause::NoSuchAddress))
            }
            outcome => outcome,
        }
    }

    /// Unit vectors, in the order of `texts`.
    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Failure> {
        let body = embeddings::body(self.model(), texts);
        let request = self.endpoint.request(self.endpoint.url(&["embeddings"], &[]), Some(&body));
        self.fetch_json(request, |reply| embeddings::read(reply, texts.len())).await
    }

    fn failure(&self, cause: Cause) -> Failure {
        Failure::new(cause, &self.endpoint)
    }

    fn cause(&self, status: u16, reply: &Value) -> Cause {
        match Cause::of_error(status, reply) {
            // The other providers' addresses are fixed, and may hold the model's name.
            Cause::NoSuchAddress if !self.is_own_server() => Cause::NoSuchModel,
            cause => cause,
        }
    }

    /// Asks again without an option that is refused.
    async fn start_chat(&self, prompt: &Prompt) -> Result<Body, Cause> {
        let (mut schema, mut skips_thinking) = (prompt.schema.as_ref(), true);
        loop {
            let mut plain = self.dialect.chat_body(&self.endpoint, prompt);
            if let Some(schema) = schema {
                self.dialect.add_schema(schema, &mut plain);
            }
            let mut body = plain.clone();
            if skips_thinking {
                self.dialect.skip_thinking(&self.endpoint, &mut body);
            }
            match self.send(self.endpoint.request(self.chat_url(), Some(&body))).await {
                Err(Cause::Rejected(why)) if dialect::names_the_schema(&why) => {
                    schema.take().ok_or(Cause::Rejected(why))?;
                }
                // A strict server may not say which field it does not know.
                Err(Cause::Rejected(_)) if body != plain => skips_thinking = false,
                outcome => return outcome,
            }
        }
    }

    async fn read_stream(
        &self,
        mut body: Body,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<(), Cause> {
        let (mut reader, mut received, mut written) = (EventReader::default(), 0, 0);
        let (mut open, mut understood, mut spoke) = (true, false, false);
        let (mut thinking, mut start) = (ThinkingFilter::default(), Vec::<u8>::new());
        while open && received <= MAX_BODY_BYTES && written <= MAX_TEXT_BYTES {
            let events = match self.patiently(body.next()).await? {
                Some(chunk) => {
                    let chunk = chunk.map_err(|_| Cause::CutOff)?;
                    start.extend(chunk.iter().take(MAX_ERROR_BYTES.saturating_sub(received)));
                    received += chunk.len();
                    reader.push(&chunk)
                }
                None => {
                    open = false;
                    Vec::from_iter(std::mem::take(&mut reader).finish())
                }
            };
            for data in events {
                let end = match serde_json::from_str::<Value>(&data) {
                    _ if data == "[DONE]" => Some(Ok(())),
                    Err(_) if understood && !open => Some(Err(Cause::CutOff)),
                    Err(_) => Some(Err(Cause::Unreadable)),
                    Ok(event) if !event["error"].is_null() => Some(Err(self.cause(200, &event))),
                    Ok(event) => {
                        let delta = self.dialect.delta(&event);
                        understood = true;
                        let text = thinking.push(&delta.text);
                        spoke |= !text.is_empty();
                        written += text.len();
                        if !text.is_empty() {
                            on_text(&text);
                        }
                        match delta.end {
                            Some(Err(Cause::CutOff)) if !spoke => Some(Err(Cause::OnlyThought)),
                            end => end,
                        }
                    }
                };
                if let Some(end) = end {
                    return end.and(if spoke { Ok(()) } else { Err(Cause::Empty) });
                }
            }
        }
        Err(match serde_json::from_slice::<Value>(&start) {
            _ if understood => Cause::CutOff,
            // Some servers refuse with status 200 and no stream.
            Ok(reply) if !reply["error"].is_null() => self.cause(200, &reply),
            _ => Cause::Unreadable,
        })
    }

    async fn fetch_json<T>(
        &self,
        request: Request,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, Failure> {
        let value = async {
            let bytes = self.read_all(self.send(request).await?).await?;
            let reply: Value = serde_json::from_slice(&bytes).map_err(|_| Cause::Unreadable)?;
            read(&reply).ok_or_else(|| match reply["error"] {
                Value::Null => Cause::Unreadable,
                _ => self.cause(200, &reply),
            })
        };
        value.await.map_err(|cause| self.failure(cause))
    }

    async fn read_all(&self, mut body: Body) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.patiently(body.next()).await? {
            bytes.extend(chunk.map_err(|_| Cause::CutOff)?);
            if bytes.len() > MAX_BODY_BYTES {
                return Err(Cause::Unreadable);
            }
        }
        Ok(bytes)
    }

    /// Retries only before a reply has begun, so no text is ever repeated.
    async fn send(&self, request: Request) -> Result<Body, Cause> {
        let mut attempt = 1;
        loop {
            let response = self.patiently(self.http.send(request.clone())).await?;
            let response = response.map_err(|_| Cause::Unreachable)?;
            if (200..300).contains(&response.status) {
                return Ok(response.body);
            }
            let mut asked = asked_wait(&response);
            let told = response.header("x-should-retry").map(|value| value == "true");
            let bytes = self.read_all(response.body).await.unwrap_or_default();
            let reply: Value = serde_json::from_slice(&bytes)
                .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
            let mut cause = self.cause(response.status, &reply);
            if let Cause::RateLimit { wait } = &mut cause {
                asked = asked.or(*wait);
                *wait = asked;
            }
            let passing = match cause {
                // A server of one's own would only load its model and fail again.
                Cause::Failed(_) => response.status != 500 || !self.is_own_server(),
                _ => matches!(cause, Cause::RateLimit { .. } | Cause::Overloaded),
            };
            let backoff = f64::from(1 << attempt) * (1.0 + self.http.random()) / 4.0;
            let wait = asked.unwrap_or(Duration::from_secs_f64(backoff));
            if !told.unwrap_or(passing) || attempt == ATTEMPTS || wait > LONGEST_WAIT {
                return Err(cause);
            }
            self.http.sleep(wait).await;
            attempt += 1;
        }
    }

    async fn patiently<T>(&self, work: impl Future<Output = T>) -> Result<T, Cause> {
        let limit = if self.is_own_server() { LOCAL_SILENCE } else { SILENCE };
        within(&*self.http, limit, work).await.ok_or(Cause::TimedOut)
    }
}

fn asked_wait(response: &Response) -> Option<Duration> {
    let number = |name| response.header(name)?.parse::<f64>().ok();
    let seconds = number("retry-after-ms").map(|ms| ms / 1000.0).or(number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}
