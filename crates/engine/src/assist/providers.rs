//! Setting a provider up, and using one in place of the local embedding model.

use std::rc::Rc;

use retrace_protocol::assist::{
    EmbeddingCost, ListModels, ModelChoice, ModelInfo, Providers, SentMessage, Speaker,
    TestProvider, TrialKey,
};
use retrace_protocol::{Error, ErrorCode, Result};
use retrace_providers::{Client, Prompt, presets, trial_keys};

use super::Assistant;
use super::embedder::{ProviderEmbedder, TEST_WORD};
use crate::embedding::Embedder;

/// The cost is estimated from this many items, spread evenly over the archive.
const SAMPLED_ITEMS: usize = 500;
const READ_BATCH: usize = 50;

impl Assistant {
    pub(super) fn client(&self, choice: &ModelChoice) -> Result<Client> {
        Client::new(self.http.clone(), choice, &self.keys.borrow())
    }

    fn trial_client(&self, choice: &ModelChoice, key: Option<&TrialKey>) -> Result<Client> {
        match key {
            Some(key) => Client::new(self.http.clone(), choice, &trial_keys(choice, key)?),
            None => self.client(choice),
        }
    }

    pub(super) fn require_provider(&self) -> Result<()> {
        let off = || Error::new(ErrorCode::Forbidden, "No model provider is turned on.");
        self.archive.settings.borrow().assist.chat.as_ref().map(drop).ok_or_else(off)
    }

    pub(super) fn provider_embedder(&self) -> Option<Rc<dyn Embedder>> {
        let choice = self.archive.settings.borrow().assist.embedding.clone()?;
        let server = choice.server.trim_end_matches('/');
        let name =
            format!("{} {server} {}", serde_json::json!(choice.provider), choice.model.trim());
        Some(Rc::new(ProviderEmbedder { name, client: self.client(&choice) }))
    }

    pub(super) fn providers(&self) -> Providers {
        Providers { presets: presets(), keyed: self.keys.borrow().0.keys().cloned().collect() }
    }

    pub(super) async fn list_models(&self, list: ListModels) -> Result<Vec<ModelInfo>> {
        Ok(self.trial_client(&list.choice, list.key.as_ref())?.models().await?)
    }

    /// Always a POST, since a server can list its models to an origin that it will not answer.
    pub(super) async fn test_provider(&self, test: TestProvider) -> Result<()> {
        let client = self.trial_client(&test.choice, test.key.as_ref())?;
        if test.embedding {
            return Ok(client.embed(&[TEST_WORD.into()]).await.map(drop)?);
        }
        let messages = [(Speaker::System, "Reply with one word."), (Speaker::User, TEST_WORD)];
        let messages = messages.map(|(speaker, text)| SentMessage { speaker, text: text.into() });
        Ok(client.chat(&Prompt { messages: messages.into(), schema: None }, |_| {}).await?)
    }

    pub(super) async fn embedding_cost(&self) -> Result<EmbeddingCost> {
        let ids = Vec::from_iter(self.archive.catalog.borrow().visible().map(|(id, _)| id));
        let stride = ids.len().div_ceil(SAMPLED_ITEMS).max(1);
        let sample = Vec::from_iter(ids.iter().copied().step_by(stride));
        let (mut items, mut bytes) = (0, 0);
        for batch in sample.chunks(READ_BATCH) {
            for (item, body) in
                self.archive.load(batch).await?.iter().filter(|it| self.archive.may_send(&it.0))
            {
                items += 1;
                bytes += (item.title.len() + body.parts().map(str::len).sum::<usize>()) as u64;
            }
        }
        let scaled = |part: u64| part * ids.len() as u64 / sample.len().max(1) as u64;
        Ok(EmbeddingCost { items: scaled(items) as u32, bytes: scaled(bytes) })
    }
}
