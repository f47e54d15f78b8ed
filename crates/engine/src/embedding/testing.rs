//! A model for tests, whose cosine is the overlap of two texts' words.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Poll, Waker};

use async_trait::async_trait;
use retrace_core::text;
use retrace_protocol::{Error, ErrorCode, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::{ENGLISH, Embedder};

pub struct WordHashEmbedder {
    pub name: String,
    pub dimensions: usize,
    /// The words of each group mean the same.
    pub synonyms: Vec<Vec<&'static str>>,
    /// Every passage that it has embedded, in order.
    pub passages: RefCell<Vec<String>>,
    pub calls: Cell<u32>,
    pub failing: Cell<bool>,
    /// While set, no call finishes.
    pub held: Cell<bool>,
    pub waiting: RefCell<Vec<Waker>>,
    pub loading_reports: Cell<u64>,
    pub multilingual: Option<Rc<Self>>,
}

impl Default for WordHashEmbedder {
    fn default() -> Self {
        Self {
            name: ENGLISH.name.into(),
            dimensions: 384,
            synonyms: Vec::new(),
            passages: RefCell::default(),
            calls: Cell::default(),
            failing: Cell::default(),
            held: Cell::default(),
            waiting: RefCell::default(),
            loading_reports: Cell::default(),
            multilingual: None,
        }
    }
}

impl WordHashEmbedder {
    fn vector(&self, text: &str) -> Vec<f32> {
        let mut vector = vec![0.0; self.dimensions];
        for word in text::words(&text.to_lowercase()) {
            let group = self.synonyms.iter().find(|group| group.contains(&word));
            let hash = xxh3_64(group.map_or(word, |group| group[0]).as_bytes());
            vector[(hash % self.dimensions as u64) as usize] += 1.0;
        }
        vector
    }

    pub fn release(&self) {
        self.held.set(false);
        self.waiting.take().into_iter().for_each(Waker::wake);
    }

    async fn begin(&self) -> Result<()> {
        self.calls.set(self.calls.get() + 1);
        std::future::poll_fn(|context| {
            if !self.held.get() {
                return Poll::Ready(());
            }
            self.waiting.borrow_mut().push(context.waker().clone());
            Poll::Pending
        })
        .await;
        match self.failing.get() {
            true => Err(Error::new(ErrorCode::Model, "the model failed")),
            false => Ok(()),
        }
    }
}

#[async_trait(?Send)]
impl Embedder for WordHashEmbedder {
    fn model(&self) -> &str {
        &self.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.begin().await.map(|()| self.vector(text))
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        self.begin().await?;
        self.passages.borrow_mut().extend_from_slice(texts);
        Ok(texts.iter().flat_map(|text| self.vector(text)).collect())
    }

    fn loading_reports(&self) -> u64 {
        self.loading_reports.get()
    }

    fn multilingual(self: Rc<Self>) -> Option<Rc<dyn Embedder>> {
        Some(self.multilingual.clone()?)
    }

    /// From -10 to 10, by the share of the query's words that the passage has.
    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        self.begin().await?;
        let (query, passage) = (self.vector(query), self.vector(passage));
        let sought = query.iter().zip(passage).filter(|(sought, _)| **sought > 0.0);
        let shared = sought.clone().filter(|(_, present)| *present > 0.0).count();
        Ok(20.0 * shared as f32 / sought.count().max(1) as f32 - 10.0)
    }
}
