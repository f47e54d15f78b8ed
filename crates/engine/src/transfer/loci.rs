//! Imported loci. They are the user's own writing, so two that differ are both kept.

use retrace_formats::locus::LocusFile;
use retrace_protocol::{DAY, NewItem, Result, Time};

use super::Transfer;
use crate::archive::Stored;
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
fn is_same_note(stored: &Stored, theirs: &NewItem) -> bool {
    let ours = &stored.item;
    match (&theirs.also_seen, theirs.time) {
        // A backup says when its copy was edited.
        (Some(edits), Some(last_edit)) if last_edit != ours.last_seen() => {
            // Of many edits in a day, only the first and the last are remembered for long.
            let own = stored.sightings();
            let spans_it = |pair: &[Time]| {
                pair[0] <= last_edit && last_edit <= pair[1] && pair[0] / DAY == pair[1] / DAY
            };
            edits.contains(&ours.last_seen())
                || own.contains(&last_edit)
                || own.windows(2).any(spans_it)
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

impl Transfer {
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
                None => match self.archive.stored_by_url(&new.url).await? {
                    Some(ours) if !is_same_note(&ours, new) => {
                        let text =
                            self.archive.bodies(&[ours.item.id]).await?.pop().map(|body| body.text);
                        words(&text) == words(&new.text)
                    }
                    _ => true,
                },
            };
            if is_free {
                return Ok(());
            }
            number = number.wrapping_add(1);
        }
    }
}
