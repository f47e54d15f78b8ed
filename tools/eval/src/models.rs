//! The shipped models, run natively, with their outputs kept on disk.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use anyhow::Context;
use async_trait::async_trait;
use retrace_encoder::{DIMENSIONS, Model, ModelError};
use retrace_engine::embedding::{Embedder, LOCAL_MODEL};
use retrace_protocol::{Error, ErrorCode, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::Cache;

const PROBE: &str = "Any change to the weights or to the arithmetic changes what this gives.";

type Run = fn(&Model, &str, &str) -> Result<Vec<f32>, ModelError>;

struct Cached {
    model: Model,
    run: Run,
    cache: RefCell<Cache>,
}

impl Cached {
    /// The cache is named after one output, so it is never read by an encoder that has changed.
    fn open(path: &Path, folder: &Path, run: Run) -> anyhow::Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("reading {}", path.display()))?;
        let model = Model::load(&bytes)?;
        let sample = run(&model, PROBE, PROBE)?;
        let bits: Vec<u8> = sample.iter().flat_map(|value| value.to_le_bytes()).collect();
        let cache = Cache::open(&folder.join(format!("{:016x}", xxh3_64(&bits))), sample.len())?;
        Ok(Self { model, run, cache: RefCell::new(cache) })
    }

    fn output(&self, text: &str, passage: &str) -> Result<Vec<f32>> {
        let (key, mut cache) = (format!("{text}\0{passage}"), self.cache.borrow_mut());
        if let Some(output) = cache.get(&key) {
            return Ok(output);
        }
        let output = (self.run)(&self.model, text, passage)
            .map_err(|error| Error::new(ErrorCode::Model, error.to_string()))?;
        cache
            .put(&key, &output)
            .map_err(|error| Error::new(ErrorCode::Storage, error.to_string()))?;
        Ok(output)
    }
}

pub struct Models {
    embedder: Cached,
    reranker: Cached,
}

impl Models {
    pub fn open(embedder: &Path, reranker: &Path, cache: &Path) -> anyhow::Result<Self> {
        let embed: Run = |model, text, _| Ok(model.embed(text)?.to_vec());
        let rerank: Run = |model, query, passage| Ok(vec![model.rerank(query, passage)?]);
        Ok(Self {
            embedder: Cached::open(embedder, cache, embed)?,
            reranker: Cached::open(reranker, cache, rerank)?,
        })
    }
}

#[async_trait(?Send)]
impl Embedder for Models {
    fn model(&self) -> &str {
        LOCAL_MODEL
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.embedder.output(text, "")
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        let mut vectors = Vec::with_capacity(texts.len() * DIMENSIONS);
        for text in texts {
            vectors.extend(self.embedder.output(text, "")?);
        }
        Ok(vectors)
    }

    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        Ok(self.reranker.output(query, passage)?[0])
    }
}
