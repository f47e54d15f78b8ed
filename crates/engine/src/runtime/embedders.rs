//! The bundled models as the engine sees them. They share one queue and its workers.

use std::rc::Rc;

use async_trait::async_trait;
use retrace_protocol::Result;

use super::encoders::{Encoders, Model};
use crate::embedding::{ENGLISH, MULTILINGUAL};
use crate::platform::Embedder;

#[async_trait(?Send)]
impl Embedder for Encoders {
    fn model(&self) -> &str {
        ENGLISH.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.query_vector(Model::Embedder, text).await
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        self.passage_vectors(Model::Embedder, texts).await
    }

    fn loading_reports(&self) -> u64 {
        self.reports()
    }

    fn multilingual(self: Rc<Self>) -> Option<Rc<dyn Embedder>> {
        Some(Rc::new(Multilingual(self)))
    }

    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        self.pair(query, passage).await
    }
}

struct Multilingual(Rc<Encoders>);

#[async_trait(?Send)]
impl Embedder for Multilingual {
    fn model(&self) -> &str {
        MULTILINGUAL.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.0.query_vector(Model::Multilingual, text).await
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        self.0.passage_vectors(Model::Multilingual, texts).await
    }

    fn loading_reports(&self) -> u64 {
        self.0.reports()
    }
}
