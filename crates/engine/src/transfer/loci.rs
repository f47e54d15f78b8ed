//! Imported loci. They are the user's own writing, so two that differ are both kept.

use retrace_formats::locus::LocusFile;
use retrace_protocol::{Item, NewItem, Result, Time};

use crate::Engine;
use crate::ingest::Incoming;
use crate::library::locus_url;

pub fn incoming(file: LocusFile) -> Incoming {
    let item = NewItem {
        url: locus_url(file.created_at),
        title: file.title,
        time: Some(file.created_at),
        text: Some(file.text),
        tags: Some(file.tags),
        source: file.source,
        ..NewItem::default()
    };
    Incoming { imported: true, ..item.into() }
}

/// Whether one is only an earlier state of the other, so that the later may stand for both.
fn is_same_note(ours: &Item, theirs: &NewItem) -> bool {
    match (&theirs.also_seen, theirs.time) {
        // A backup says when its copy was edited.
        (Some(edits), Some(last_edit)) if last_edit != ours.last_seen() => {
            edits.contains(&ours.last_seen())
                || ours.seen.contains(&last_edit)
                || ours.first_seen == last_edit
        }
        // A file does not, and may have been edited elsewhere at any time.
        (None, _) => ours.last_seen() == ours.first_seen && ours.title == theirs.title,
        _ => false,
    }
}

/// Without regard to line ends, which editors change.
fn words(text: &Option<String>) -> Vec<&str> {
    text.iter().flat_map(|text| text.split_whitespace()).collect()
}

impl Engine {
    /// Moves a locus to the next address at which it overwrites nothing.
    pub(super) async fn avoid_overwriting_locus(
        &self,
        new: &mut NewItem,
        same_batch: &[Incoming],
    ) -> Result<()> {
        let number = new.url.strip_prefix("retrace:locus/").and_then(|number| number.parse().ok());
        let Some::<Time>(mut number) = number else { return Ok(()) };
        loop {
            new.url = locus_url(number);
            let is_free = match same_batch.iter().find(|other| other.item.url == new.url) {
                Some(other) => other.item.text == new.text,
                None => self.get(&new.url).await?.is_none_or(|ours| {
                    words(&ours.text) == words(&new.text) || is_same_note(&ours.item, new)
                }),
            };
            if is_free {
                return Ok(());
            }
            number = number.wrapping_add(1);
        }
    }
}
