//! What the clients need from a network.

use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{Either, select};
use futures::stream::LocalBoxStream;

/// Holds a key, so it is deliberately not `Debug`.
#[derive(Clone)]
pub struct Request {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    /// JSON to POST. Without it the request is a GET.
    pub body: Option<String>,
}

/// The connection could not be made, or broke.
#[derive(Debug, Clone, Copy)]
pub struct Unreachable;

pub type Body = LocalBoxStream<'static, Result<Vec<u8>, Unreachable>>;

pub struct Response {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Body,
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

#[async_trait(?Send)]
pub trait Http {
    /// Sends no cookies and follows no redirect, which could carry the key elsewhere.
    /// Dropping the future or the body aborts the request.
    async fn send(&self, request: Request) -> Result<Response, Unreachable>;

    async fn sleep(&self, duration: Duration);

    /// From 0 to 1, to spread retries.
    fn random(&self) -> f64;
}

/// `None` when the time runs out first.
pub(crate) async fn within<T>(
    http: &dyn Http,
    limit: Duration,
    work: impl Future<Output = T>,
) -> Option<T> {
    match select(pin!(work), http.sleep(limit)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}
