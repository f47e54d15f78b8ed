//! A provider in place of the local embedding model.
//!
//! A provider refuses a whole batch for one passage that it cannot take. That passage is found by
//! halving the batch, and gets the zero vector, which matches nothing: it is still found by words.

use async_trait::async_trait;
use retrace_protocol::Result;
use retrace_providers::{Cause, Client, Failure};

use crate::platform::Embedder;

/// What every working model accepts.
pub const TEST_WORD: &str = "Hello";
/// A passage that is too long is cut in half until it is this short.
const SHORTEST_BYTES: usize = 100;

pub struct ProviderEmbedder {
    pub name: String,
    /// A missing key is reported when a vector is needed, and the vectors made so far are kept.
    pub client: Result<Client>,
}

/// Some local servers answer a passage that they cannot take with a 500, or with a vector of NaN.
fn may_be_the_text(failure: &Failure) -> bool {
    use Cause::*;
    matches!(failure.cause, Rejected(_) | TooLong | Blocked | Unreadable | Overloaded | Failed(_))
}

async fn embed_one(client: &Client, mut text: &str) -> Result<Vec<Vec<f32>>, Failure> {
    loop {
        match client.embed(&[text.to_owned()]).await {
            Err(failure) if failure.cause == Cause::TooLong && text.len() > SHORTEST_BYTES => {
                text = &text[..text.floor_char_boundary(text.len() / 2)];
            }
            outcome => return outcome,
        }
    }
}

/// Fails if the provider refuses everything, since no passage is then to blame.
async fn embed_in_parts(client: &Client, texts: &[String]) -> Result<Vec<f32>, Failure> {
    let probe = async || client.embed(&[TEST_WORD.into()]).await.map(|vectors| vectors.concat());
    let dimensions = probe().await?.len();
    let (mut vectors, mut parts) = (Vec::new(), vec![texts]);
    while let Some(part) = parts.pop() {
        let outcome = match part {
            [text] => embed_one(client, text).await,
            _ => client.embed(part).await,
        };
        match outcome {
            Ok(made) => vectors.extend(made.concat()),
            Err(failure) if !may_be_the_text(&failure) => return Err(failure),
            Err(_) if part.len() == 1 => {
                // The provider may have gone down meanwhile.
                probe().await?;
                vectors.extend(std::iter::repeat_n(0.0, dimensions));
            }
            Err(_) => {
                let (first, second) = part.split_at(part.len() / 2);
                parts.extend([second, first]);
            }
        }
    }
    Ok(vectors)
}

impl ProviderEmbedder {
    fn client(&self) -> Result<&Client> {
        self.client.as_ref().map_err(Clone::clone)
    }
}

#[async_trait(?Send)]
impl Embedder for ProviderEmbedder {
    fn model(&self) -> &str {
        &self.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        Ok(self.client()?.embed(&[text.to_owned()]).await?.concat())
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        let client = self.client()?;
        match client.embed(texts).await {
            Err(failure) if may_be_the_text(&failure) => Ok(embed_in_parts(client, texts).await?),
            outcome => Ok(outcome?.concat()),
        }
    }
}
