//! The shipped models, run natively, with their outputs kept on disk.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Context;
use async_trait::async_trait;
use retrace_encoder::{ModelError, ModelOnDisk};
use retrace_engine::embedding::{ENGLISH, Embedder, MULTILINGUAL};
use retrace_protocol::{Error, ErrorCode, Result};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::Cache;

const PROBE: &str = "Any change to the weights or to the arithmetic changes what this gives.";

type Run = fn(&ModelOnDisk, &str, &str) -> Result<Vec<f32>, ModelError>;

struct Cached {
    model: ModelOnDisk,
    run: Run,
    cache: RefCell<Cache>,
}

impl Cached {
    /// The cache is named after one output, so it is never read by an encoder that has changed.
    fn open(path: &Path, folder: &Path, run: Run) -> anyhow::Result<Self> {
        let model =
            ModelOnDisk::open(path).with_context(|| format!("reading {}", path.display()))?;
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

#[derive(Deserialize)]
pub struct ModelFiles {
    embedder: PathBuf,
    multilingual: PathBuf,
    reranker: PathBuf,
}

/// One embedding model, and what comes with the English one.
pub struct Models {
    name: &'static str,
    embedder: Cached,
    reranker: Rc<Cached>,
    multilingual: Option<Rc<Self>>,
}

impl Models {
    pub fn open(files: &ModelFiles, cache: &Path) -> anyhow::Result<Self> {
        let embed: Run = |model, text, _| Ok(model.embed(text)?.to_vec());
        let rerank: Run = |it, query, passage| Ok(vec![it.model.rerank(query, passage)?]);
        let reranker = Rc::new(Cached::open(&files.reranker, cache, rerank)?);
        let open = |name, path, multilingual| {
            let embedder = Cached::open(path, cache, embed)?;
            anyhow::Ok(Self { name, embedder, reranker: reranker.clone(), multilingual })
        };
        let multilingual = open(MULTILINGUAL.name, &files.multilingual, None)?;
        open(ENGLISH.name, &files.embedder, Some(Rc::new(multilingual)))
    }
}

#[async_trait(?Send)]
impl Embedder for Models {
    fn model(&self) -> &str {
        self.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.embedder.output(text, "")
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        let vectors = texts.iter().map(|text| self.embedder.output(text, ""));
        Ok(vectors.collect::<Result<Vec<_>>>()?.concat())
    }

    fn multilingual(self: Rc<Self>) -> Option<Rc<dyn Embedder>> {
        Some(self.multilingual.clone()?)
    }

    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        Ok(self.reranker.output(query, passage)?[0])
    }
}
