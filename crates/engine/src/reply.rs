//! What a handler gives back.

use retrace_protocol::{Call, Result};

pub struct Reply {
    pub json: String,
    /// Travels beside the JSON, for replies that carry a file's contents.
    pub bytes: Option<Vec<u8>>,
}

/// Runs a handler, whose result the compiler checks against the request's declared reply.
pub(crate) async fn answer<C: Call>(
    call: C,
    handler: impl AsyncFnOnce(C) -> Result<C::Reply>,
) -> Result<Reply> {
    let json = serde_json::to_string(&handler(call).await?).expect("replies have only string keys");
    Ok(Reply { json, bytes: None })
}
