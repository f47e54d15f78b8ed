//! Chooses between the bundled models, by the setting or by signs of another language.

use std::rc::Rc;

use retrace_core::files::{FileResult, Files, Slots};
use retrace_core::greatest::Greatest;
use retrace_core::ranking::is_foreign_text;
use retrace_protocol::{ItemId, Kind, Languages, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Embedding;
use super::batch::{ITEMS_PER_READ, model_input};
use crate::archive::{decode, encode};

const RECORD_NAME: &str = "languages";
/// So many texts stand for the archive, and so many title-only visits.
const SAMPLE: usize = 200;
/// The sample is drawn again once one item in so many has changed.
const ITEMS_PER_CHANGE: u32 = 50;
/// A change of model embeds everything again, so one pasted phrase must not cause it.
const FOREIGN_SEARCHES: u32 = 3;
const LATEST_SEARCHES: u32 = 20;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// A bit for each of the latest searches, set for one in another language.
    searches: u32,
    /// Enough searches were, or a restored backup's vectors were multilingual. This lasts.
    is_settled: bool,
    by_items: bool,
    /// The archive's revision when a large archive was last sampled.
    sampled_at: u64,
}

pub struct Signs {
    slots: Slots,
    record: Record,
    saved: Record,
    sampled_at: u64,
    /// Whether each sampled text is in another language, by its fingerprint.
    verdicts: FxHashMap<u64, bool>,
    last_query: String,
    /// The latest step embedded a batch.
    pub is_embedding: bool,
}

impl Signs {
    pub fn open(files: Rc<dyn Files>) -> Self {
        let (slots, bytes) = Slots::open(files, RECORD_NAME);
        let record: Record = bytes.and_then(|bytes| decode(&bytes).ok()).unwrap_or_default();
        Self {
            slots,
            record,
            saved: record,
            sampled_at: record.sampled_at,
            verdicts: FxHashMap::default(),
            last_query: String::new(),
            is_embedding: false,
        }
    }

    pub fn save(&mut self) -> FileResult<()> {
        if self.record != self.saved {
            self.slots.save(&encode(&self.record))?;
            self.saved = self.record;
        }
        Ok(())
    }

    pub fn settle(&mut self) {
        self.record.is_settled = true;
    }

    /// A query that is repeated, typed on or cut back counts once.
    fn count_search(&mut self, query: &str, is_foreign: bool) {
        let (query, last) = (query.trim(), &self.last_query);
        let shared = query.chars().zip(last.chars()).take_while(|(a, b)| a == b).count();
        // An input method replaces the last few characters as it goes.
        let shorter = query.chars().count().min(last.chars().count());
        let Record { searches, is_settled, .. } = &mut self.record;
        if shared == 0 || 3 * shared < 2 * shorter {
            *searches = (*searches << 1) % (1 << LATEST_SEARCHES);
        }
        *searches = (*searches & !1) | u32::from(is_foreign);
        *is_settled |= searches.count_ones() >= FOREIGN_SEARCHES;
        self.last_query = query.to_owned();
    }
}

/// Three in a hundred make the change, and it is undone below one, so that it does not go to and fro.
fn is_enough(foreign: usize, all: usize, was_enough: bool) -> bool {
    let percent = if was_enough { 1 } else { 3 };
    foreign > 0 && 100 * foreign >= percent * all && (was_enough || foreign > 1 || all <= 2)
}

impl Embedding {
    pub(super) fn wants_all_languages(&self) -> bool {
        let is_other = |tag: &String| {
            let language = tag.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            (2..=3).contains(&language.len()) && !language.eq_ignore_ascii_case("en")
        };
        let Record { is_settled, by_items, .. } = self.signs.borrow().record;
        match self.archive.settings.borrow().languages {
            Languages::English => false,
            Languages::All => true,
            Languages::Auto => {
                is_settled || by_items || self.archive.host.languages().iter().any(is_other)
            }
        }
    }

    pub(super) fn watches_languages(&self) -> bool {
        self.multilingual.is_some() && self.archive.settings.borrow().languages == Languages::Auto
    }

    pub(crate) fn note_search(&self, query: &str, is_foreign: bool) {
        if self.watches_languages() && !self.signs.borrow().record.is_settled {
            self.signs.borrow_mut().count_search(query, is_foreign);
            self.choose_model();
        }
    }

    pub(super) fn is_sample_due(&self) -> bool {
        let changes = self.archive.meta.borrow().revision.abs_diff(self.signs.borrow().sampled_at);
        self.watches_languages()
            && !self.archive.settings.borrow().embedding_paused
            && changes > u64::from(self.archive.catalog.borrow().count() / ITEMS_PER_CHANGE)
    }

    /// The texts, then the visits, with their fingerprints. Drawn by the hash of their ids, a
    /// sample changes little from one time to the next, so chance cannot add up to a change.
    fn draw_samples(&self) -> [Vec<(ItemId, u64)>; 2] {
        let mut samples = [Greatest::new(SAMPLE), Greatest::new(SAMPLE)];
        for (id, entry) in self.archive.catalog.borrow().visible() {
            let drawn = (xxh3_64(&id.to_le_bytes()), id, entry.fingerprint);
            samples[usize::from(entry.kind == Kind::Visit)].offer(drawn);
        }
        samples.map(|it| it.into_sorted().into_iter().map(|(_, id, print)| (id, print)).collect())
    }

    pub(super) async fn sample_languages(&self) -> Result<()> {
        let (epoch, revision) = (self.epoch.get(), self.archive.meta.borrow().revision);
        let samples = self.draw_samples();
        let known = std::mem::take(&mut self.signs.borrow_mut().verdicts);
        let (read, unread): (Vec<_>, Vec<_>) =
            samples.concat().into_iter().partition(|(_, print)| known.contains_key(print));
        let mut verdicts = FxHashMap::from_iter(read.iter().map(|(_, it)| (*it, known[it])));
        for part in unread.chunks(ITEMS_PER_READ) {
            let ids = Vec::from_iter(part.iter().map(|(id, _)| *id));
            for (item, body) in self.archive.load(&ids).await? {
                // The middle is past any banner, and is often the longer side of a chat.
                let middle =
                    (!body.is_empty()).then(|| body.passage_text(body.main_passages() / 2));
                let is_foreign =
                    is_foreign_text(&model_input(&item.title, &middle.unwrap_or_default()));
                let drawn = part.iter().find(|(id, _)| *id == item.id);
                verdicts.extend(drawn.map(|(_, print)| (*print, is_foreign)));
            }
        }
        if self.epoch.get() != epoch {
            return Ok(());
        }
        let mut signs = self.signs.borrow_mut();
        let was_enough = signs.record.by_items;
        signs.record.by_items = samples.iter().any(|sample| {
            let foreign = sample.iter().filter(|(_, print)| verdicts.get(print) == Some(&true));
            is_enough(foreign.count(), sample.len(), was_enough)
        });
        if samples.iter().any(|sample| sample.len() == SAMPLE) {
            signs.record.sampled_at = revision;
        }
        (signs.sampled_at, signs.verdicts) = (revision, verdicts);
        drop(signs);
        self.choose_model();
        Ok(())
    }
}
