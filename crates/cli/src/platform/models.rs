//! The bundled models, run where they lie in the program's file, on every core.

use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use async_trait::async_trait;
use retrace_encoder::{DIMENSIONS, Model, ModelError, TABLE_ROW_BYTES};
use retrace_engine::embedding::{ENGLISH, Embedder, MULTILINGUAL};
use retrace_models::{Part, bytes_from};
use retrace_protocol::{Error, ErrorCode, Result};

#[derive(Clone, Copy)]
pub enum Bundled {
    English,
    Multilingual,
}

fn failed(why: &ModelError) -> Error {
    Error::new(ErrorCode::Model, format!("The local model failed: {why}"))
}

fn loaded(part: Part) -> Result<&'static Model> {
    static MODELS: [OnceLock<Result<Model, ModelError>>; 3] = [const { OnceLock::new() }; 3];
    let (bytes, size) = bytes_from(part);
    if size == 0 {
        let message = "This program was built without its models. Build it with `npm run build`.";
        return Err(Error::new(ErrorCode::Model, message));
    }
    MODELS[part as usize].get_or_init(|| Model::in_place(bytes, size)).as_ref().map_err(failed)
}

impl Bundled {
    fn embed(self, text: &str) -> Result<[f32; DIMENSIONS]> {
        let model = loaded(match self {
            Self::English => Part::Embedder,
            Self::Multilingual => Part::Multilingual,
        })?;
        let table = bytes_from(Part::TokenTable).0.as_chunks::<TABLE_ROW_BYTES>().0;
        let rows = model.table_rows(text).into_iter().filter_map(|row| table.get(row as usize));
        let rows = Vec::from_iter(rows.flatten().copied());
        model.embed_with(text, &rows).map_err(|why| failed(&why))
    }
}

#[async_trait(?Send)]
impl Embedder for Bundled {
    fn model(&self) -> &str {
        match self {
            Self::English => ENGLISH.name,
            Self::Multilingual => MULTILINGUAL.name,
        }
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        Ok(self.embed(text)?.to_vec())
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        let (next, vectors) = (AtomicUsize::new(0), vec![OnceLock::new(); texts.len()]);
        let work = || {
            loop {
                let at = next.fetch_add(1, Ordering::Relaxed);
                let Some(text) = texts.get(at) else { return };
                vectors[at].get_or_init(|| self.embed(text));
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            for _ in 1..cores.min(texts.len()) {
                scope.spawn(work);
            }
            work();
        });
        let vectors = vectors.into_iter().filter_map(OnceLock::into_inner);
        Ok(vectors.collect::<Result<Vec<_>>>()?.concat())
    }

    fn multilingual(self: Rc<Self>) -> Option<Rc<dyn Embedder>> {
        Some(Rc::new(Self::Multilingual))
    }

    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        loaded(Part::Reranker)?.rerank(query, passage).map_err(|why| failed(&why))
    }
}
