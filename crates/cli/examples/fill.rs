//! For the benchmark: fills the archive in the named folder from lists of items, one list a line on
//! stdin. Passages get seeded vectors, since embedding a gigabyte takes hours.

use std::cell::Cell;
use std::rc::Rc;

use async_trait::async_trait;
use futures::executor::block_on;
use retrace_cli::data_folder::DataFolder;
use retrace_cli::platform;
use retrace_encoder::DIMENSIONS;
use retrace_engine::embedding::{ENGLISH, Embedder};
use retrace_engine::platform::Platform;
use retrace_engine::{Engine, Lane};
use retrace_protocol::{Request, Result};
use serde_json::{Value, json};

struct Seeded(Cell<u64>);

impl Seeded {
    fn next(&self) -> f32 {
        self.0.update(|state| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        (self.0.get() >> 40) as f32 / (1 << 24) as f32 - 0.5
    }
}

#[async_trait(?Send)]
impl Embedder for Seeded {
    fn model(&self) -> &str {
        ENGLISH.name
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.embed_passages(&[text.into()]).await
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        Ok((0..texts.len() * DIMENSIONS).map(|_| self.next()).collect())
    }
}

fn main() -> anyhow::Result<()> {
    let folder = std::env::args_os().nth(1).ok_or_else(|| anyhow::anyhow!("Name a folder."))?;
    let platform = platform::for_writing(&DataFolder::open(Some(folder.into()))?)?;
    let embedder = Rc::new(Seeded(Cell::new(1)));
    let engine = block_on(Engine::open(Platform { embedder, ..platform }))?;
    let run = |lane| while block_on(engine.step(lane)) {};
    for line in std::io::stdin().lines() {
        let items: Value = serde_json::from_str(&line?)?;
        let add = Request::parse(json!({"type": "add", "items": items}))?;
        block_on(engine.handle(add, Vec::new()))?;
        run(Lane::Upkeep);
    }
    run(Lane::Embedding);
    engine.take_as_lull();
    run(Lane::Upkeep);
    Ok(())
}
