//! What other features ask of the vectors.

use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use retrace_core::files::FileResult;
use retrace_core::vectors::{Probe, VectorStore};
use retrace_protocol::{ItemId, Result};

use super::VectorModel;
use super::backlog::Round;
use super::cards::{Card, MULTILINGUAL};
use super::{Embedder, Embedding, Late, Patience};

/// A cosine between items must be this far above the model's usual one to call them similar.
const SIMILAR_LEAD: f32 = 0.18;

/// A few boxes may each be waiting for a vector.
const MAX_ASKED: usize = 4;

/// A query that is with the model. It outlives a search that gives up on it, for the next to use.
pub(super) type Asked = (String, Shared<LocalBoxFuture<'static, Result<Vec<f32>>>>);

pub struct QueryVector {
    text: String,
    pub model: VectorModel,
    pub probe: Probe,
}

impl Embedding {
    /// The model whose vectors searches use. `None` while there are none.
    pub fn vector_model(&self) -> Option<VectorModel> {
        Some(self.spaces.borrow_mut().searched()?.model.clone())
    }

    /// The last one is kept, since a search is repeated at each change and for the second pass.
    pub(crate) async fn embed_query(
        &self,
        text: &str,
        patience: Patience,
    ) -> Result<Result<Option<Rc<QueryVector>>, Late>> {
        let Some(model) = self.vector_model() else { return Ok(Ok(None)) };
        let last = self.last_query.borrow().clone();
        if let Some(last) = last.filter(|last| last.text == text && last.model == model) {
            return Ok(Ok(Some(last)));
        }
        let (epoch, chosen) = (self.epoch.get(), self.chosen.borrow().clone());
        let is_chosen = chosen.model() == model.name;
        let embedder = self.bundled().find(|it| it.model() == model.name).unwrap_or(&chosen);
        let in_time = patience.wait(&*self.archive.host, &**embedder, self.ask(embedder, text));
        let ahead = async {
            if self.archive.files.are_for_one_request() {
                Ok(())
            } else {
                self.load_vectors().await
            }
        };
        let (vector, loaded) = futures::future::join(in_time, ahead).await;
        loaded?;
        let Ok(vector) = vector else { return Ok(Err(Late)) };
        let vector = vector?;
        if self.epoch.get() == epoch && is_chosen {
            self.fit(vector.len())?;
        }
        if self.epoch.get() != epoch || vector.len() != model.dimensions {
            return Ok(Ok(None));
        }
        let query =
            Rc::new(QueryVector { text: text.to_owned(), model, probe: Probe::new(&vector) });
        self.last_query.replace(Some(query.clone()));
        Ok(Ok(Some(query)))
    }

    async fn ask(&self, embedder: &Rc<dyn Embedder>, text: &str) -> Result<Vec<f32>> {
        let key = format!("{}\n{text}", embedder.model());
        let known = self.asked.borrow().iter().find(|(other, _)| *other == key).cloned();
        let (_, vector) = known.unwrap_or_else(|| {
            let (embedder, text) = (embedder.clone(), text.to_owned());
            let vector = async move { embedder.embed_query(&text).await }.boxed_local().shared();
            let mut asked = self.asked.borrow_mut();
            if asked.len() == MAX_ASKED {
                drop(asked.remove(0));
            }
            asked.push((key.clone(), vector.clone()));
            (key.clone(), vector)
        });
        let vector = vector.await;
        self.asked.borrow_mut().retain(|(other, _)| *other != key);
        vector
    }

    /// The second pass's logit.
    pub(crate) async fn rerank(
        &self,
        query: &str,
        passage: &str,
        patience: Patience,
    ) -> Result<Result<f32, Late>> {
        let logit = self.local.rerank(query, passage);
        match patience.wait(&*self.archive.host, &*self.local, logit).await {
            Ok(logit) => logit.map(Ok),
            Err(Late) => Ok(Err(Late)),
        }
    }

    pub(crate) async fn load_vectors(&self) -> Result<()> {
        while !self.spaces.borrow().is_loaded() {
            self.archive.host.yield_now().await;
            self.spaces.borrow_mut().load_step()?;
        }
        Ok(())
    }

    /// Gives the default when that model is no longer in use.
    pub(crate) fn with_vectors<T: Default>(
        &self,
        model: &VectorModel,
        read: impl FnOnce(&mut VectorStore) -> FileResult<T>,
    ) -> Result<T> {
        Ok(self.spaces.borrow_mut().named(model).map(read).transpose()?.unwrap_or_default())
    }

    /// The direction of each item as a whole, as a unit vector. All are of one model.
    pub async fn item_vectors(&self, ids: &[ItemId]) -> Result<Vec<Option<Vec<f32>>>> {
        self.load_vectors().await?;
        let Some(model) = self.vector_model() else { return Ok(vec![None; ids.len()]) };
        let unit = |centre: Vec<f32>| {
            let length = centre.iter().map(|value| value * value).sum::<f32>().sqrt();
            length.is_normal().then(|| centre.iter().map(|value| value / length).collect())
        };
        let of_item = |&id| Ok(self.with_vectors(&model, |store| store.centre(id))?.and_then(unit));
        ids.iter().map(of_item).collect()
    }

    /// The other items that are most like this one, best first.
    pub(crate) async fn similar(&self, id: ItemId, limit: usize) -> Result<Vec<ItemId>> {
        let centre = self.item_vectors(&[id]).await?.pop().flatten();
        let Some((centre, model)) = centre.zip(self.vector_model()) else { return Ok(Vec::new()) };
        let catalog = self.archive.catalog.borrow();
        let accept = |other| other != id && catalog.get(other).is_some();
        let probe = Probe::new(&centre);
        let nearest = self.with_vectors(&model, |store| store.nearest(&probe, &accept, limit))?;
        let least = Card::calibration_of(&model.name).usual + SIMILAR_LEAD;
        Ok(nearest.iter().filter(|it| it.cosine >= least).map(|it| it.item).collect())
    }

    /// The item's vectors as `(hash: u64 | i8 × dimensions)*`. None once that model is out of use.
    pub fn export_vectors(&self, model: &VectorModel, id: ItemId) -> Result<Vec<u8>> {
        self.with_vectors(model, |store| store.export(id))
    }

    /// Takes exported vectors for a stored item. False, and nothing taken, for another model's.
    pub fn import_vectors(&self, model: &VectorModel, id: ItemId, bytes: &[u8]) -> Result<bool> {
        // The backup's archive needed that model, and this one is spared embedding it all again.
        if model.name == MULTILINGUAL.name && self.watches_languages() {
            self.signs.borrow_mut().settle();
            self.choose_model();
        }
        let is_first = self.spaces.borrow().chosen.is_none();
        if self.spaces.borrow().chosen_name != model.name {
            return Ok(false);
        } else if is_first {
            self.fit(model.dimensions)?;
        }
        let taken = self.with_vectors(model, |store| store.import(id, bytes).map(|()| true))?;
        self.enqueue(id, Round::Rest);
        Ok(taken)
    }
}
