//! One batch of passages: from the head of the queue, through the model, into the store.

use retrace_core::privacy::mask_secrets;
use retrace_protocol::{Error, ErrorCode, Item, ItemId, Kind, Result, Time};
use rustc_hash::FxHashSet;

use super::Embedding;
use super::backlog::Round;
use crate::archive::Body;

const BATCH_PASSAGES: usize = 64;
const OPENING_PASSAGES: usize = 4;
pub const ITEMS_PER_READ: usize = 8;
/// About 32 word pieces, which leaves the passage most of the model's attention.
const MAX_TITLE_BYTES: usize = 140;
/// A crash costs at most this much work.
const FLUSH_INTERVAL: Time = 2_000;
const FIRST_REST: Time = 5_000;
const LONGEST_REST: Time = 600_000;

#[derive(Clone, Copy, Default)]
pub struct Pace {
    flushed_at: Time,
    failed_at: Time,
    /// Doubles with each failure in a row, to spare a provider that is down or out of credit.
    rest: Time,
}

impl Pace {
    pub fn rests_at(self, now: Time) -> bool {
        (self.failed_at..self.failed_at + self.rest).contains(&now)
    }
}

#[derive(Default)]
struct Batch {
    /// Every item taken from the queue, with its round.
    taken: Vec<(ItemId, Round)>,
    shares: Vec<Share>,
    texts: Vec<String>,
}

/// One item's part of a batch.
struct Share {
    id: ItemId,
    kind: Kind,
    hashes: Vec<u64>,
    /// It has no more passages to embed.
    is_last: bool,
}

/// What a model reads for a passage. The title says what a passage from the middle is about.
pub fn model_input(title: &str, passage: &str) -> String {
    let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
    format!("{title}\n{passage}").trim().to_owned()
}

impl Embedding {
    pub(super) async fn embed_batch(&self) -> Result<()> {
        let mut batch = Batch::default();
        let outcome = self.fill_and_embed(&mut batch).await;
        self.backlog.borrow_mut().release();
        for (id, round) in batch.taken {
            match batch.shares.iter().find(|share| share.id == id && outcome.is_ok()) {
                Some(share) if share.is_last => {}
                Some(_) => self.enqueue(id, Round::Rest),
                None => self.enqueue(id, round),
            }
        }
        let (now, mut pace) = (self.archive.now(), self.pace.get());
        let flush = now >= pace.flushed_at + FLUSH_INTERVAL || self.backlog.borrow().len() == 0;
        if flush {
            pace.flushed_at = now;
        }
        pace.failed_at = now;
        pace.rest =
            if outcome.is_ok() { 0 } else { (2 * pace.rest).clamp(FIRST_REST, LONGEST_REST) };
        self.pace.set(pace);
        outcome?;
        if flush {
            self.spaces.borrow_mut().flush()?;
        }
        Ok(())
    }

    async fn fill_and_embed(&self, batch: &mut Batch) -> Result<()> {
        let (epoch, embedder) = (self.epoch.get(), self.chosen.borrow().clone());
        let stays_here = self.bundled().any(|it| it.model() == embedder.model());
        while batch.texts.len() < BATCH_PASSAGES && batch.taken.len() < BATCH_PASSAGES {
            let last_seen =
                |id| self.archive.catalog.borrow().get(id).map_or(0, |it| it.last_seen());
            let next = self.backlog.borrow_mut().take_next(ITEMS_PER_READ, last_seen);
            if next.is_empty() {
                break;
            }
            batch.taken.extend(&next);
            let loaded =
                self.archive.load(&next.iter().map(|(id, _)| *id).collect::<Vec<_>>()).await?;
            if self.epoch.get() != epoch {
                return Ok(());
            }
            self.forget_vectors()?;
            for (item, body) in &loaded {
                if stays_here || self.archive.may_send(item) {
                    self.add_share(batch, item, body, next.contains(&(item.id, Round::Opening)))?;
                } else {
                    batch.taken.retain(|(id, _)| *id != item.id);
                }
            }
        }
        if batch.texts.is_empty() {
            return Ok(());
        }
        if !stays_here {
            // A locus is stored exactly as it was written, secrets and all.
            batch.texts.iter_mut().for_each(|text| *text = mask_secrets(text).into_owned());
        }
        let vectors = embedder.embed_passages(&batch.texts).await;
        if self.epoch.get() == epoch { self.keep_vectors(batch, &vectors?) } else { Ok(()) }
    }

    /// Drops the vectors of passages that the item no longer has, and picks some that it lacks.
    fn add_share(&self, batch: &mut Batch, item: &Item, body: &Body, opening: bool) -> Result<()> {
        let room = BATCH_PASSAGES - batch.texts.len();
        let room = if opening { room.min(OPENING_PASSAGES) } else { room };
        if room == 0 {
            return Ok(());
        }
        let hashes = body.passage_hashes(&item.title);
        let wanted: FxHashSet<u64> = hashes.iter().copied().collect();
        let mut known = match &mut self.spaces.borrow_mut().chosen {
            Some(space) => space.store.retain(item.id, &|hash| wanted.contains(&hash))?,
            None => FxHashSet::default(),
        };
        let mut missing = hashes.into_iter().enumerate().filter(|&(_, hash)| known.insert(hash));
        let (passages, hashes): (Vec<usize>, Vec<u64>) = missing.by_ref().take(room).unzip();
        let inputs =
            passages.iter().map(|&index| model_input(&item.title, &body.passage_text(index)));
        batch.texts.extend(inputs);
        let is_last = missing.next().is_none();
        batch.shares.push(Share { id: item.id, kind: item.kind, hashes, is_last });
        Ok(())
    }

    fn keep_vectors(&self, batch: &Batch, mut vectors: &[f32]) -> Result<()> {
        let count = batch.texts.len();
        if !vectors.len().is_multiple_of(count) {
            let message = format!("The model gave {} numbers for {count} passages.", vectors.len());
            return Err(Error::new(ErrorCode::Model, message));
        }
        let dimensions = vectors.len() / count;
        self.fit(dimensions)?;
        for Share { id, kind, hashes, .. } in &batch.shares {
            let (own, others) = vectors.split_at(hashes.len() * dimensions);
            vectors = others;
            // An item that was forgotten or stripped meanwhile must leave no trace.
            let remains = self.archive.catalog.borrow().get_even_trashed(*id).map(|it| it.kind)
                == Some(*kind);
            let mut spaces = self.spaces.borrow_mut();
            if let Some(space) = spaces.chosen.as_mut().filter(|_| remains) {
                space.store.append(*id, hashes, own)?;
            }
        }
        Ok(())
    }
}
