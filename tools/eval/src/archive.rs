//! A labelled set, added to the real engine and fully embedded.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use futures::executor::block_on;
use retrace_engine::Engine;
use retrace_engine::search::Retrieval;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::Time;
use retrace_protocol::search::{Mode, Search};
use serde_json::json;

use crate::dataset::{Dataset, Document};
use crate::models::Models;

pub struct Archive {
    pub engine: Engine,
    pub set: Dataset,
    pub now: Time,
    rig: Rig,
    by_url: HashMap<String, usize>,
}

/// Addresses are searched too, so this one holds no word or number that a query could have.
fn address(site: &str, number: usize) -> String {
    let letters = number.to_string().replace('0', "q").into_bytes().into_iter();
    let letters = letters.map(|it| char::from(if it == b'q' { it } else { it - b'1' + b'r' }));
    format!("https://{site}/qzx{}", String::from_iter(letters))
}

impl Archive {
    pub fn fill(set: Dataset, models: Rc<Models>) -> Result<Self> {
        Self::fill_for(set, models, "auto")
    }

    /// With that value of the `languages` setting.
    pub fn fill_for(set: Dataset, models: Rc<Models>, languages: &str) -> Result<Self> {
        Self::fill_placed(set, models, languages, &|_| ("qzx.qzx", 0))
    }

    /// `place` gives a document's site, and how long ago it was seen.
    pub fn fill_placed(
        set: Dataset,
        models: Rc<Models>,
        languages: &str,
        place: &dyn Fn(&Document) -> (&'static str, Time),
    ) -> Result<Self> {
        let rig = Rig { embedder: models, ..Rig::default() };
        let engine = rig.open()?;
        let now = rig.now();
        send(&engine, json!({"type": "configure", "settings": {"languages": languages}}))?;
        let items = set.documents.iter().enumerate().map(|(number, document)| {
            let (site, age) = place(document);
            let (url, title, time) = (address(site, number), &document.title, now - age);
            match &document.turns {
                Some(turns) => json!({"url": url, "title": title, "time": time, "turns": turns}),
                None => json!({"url": url, "title": title, "time": time, "text": document.text}),
            }
        });
        for batch in items.collect::<Vec<_>>().chunks(100) {
            send(&engine, json!({"type": "add", "items": batch}))?;
        }
        rig.settle(&engine);
        let status = send(&engine, json!({"type": "status"}))?;
        let complete = status["pending"] == 0 && status["items"] == set.documents.len();
        ensure!(complete, "the engine did not take in all of {}: {status}", set.name);
        let by_url =
            (0..).zip(&set.documents).map(|(at, it)| (address(place(it).0, at), at)).collect();
        Ok(Self { engine, set, now, rig, by_url })
    }

    pub fn settle(&self) {
        self.rig.settle(&self.engine);
    }

    /// The set's id for the item at this address.
    pub fn document(&self, url: &str) -> &str {
        &self.set.documents[self.by_url[url]].id
    }

    pub fn retrieve(&self, query: &str, mode: Mode, limit: usize) -> Result<Retrieval> {
        let (mode, limit) = (Some(mode), Some(limit as u32));
        let search = Search { query: query.to_owned(), mode, limit, ..Search::default() };
        let mut retrieval = block_on(self.engine.searcher.retrieve(&search))?;
        retrieval.problem.take().map_or(Ok(retrieval), |problem| Err(problem.into()))
    }
}
