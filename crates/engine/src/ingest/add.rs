//! The `add` request. A long list is checked whole, and then stored a slice at a time.

use retrace_core::urls;
use retrace_protocol::archive::Added;
use retrace_protocol::{Error, ErrorCode, NewItem, Result, text_bytes};

use super::{Incoming, Ingest, Origin, Outcome};
use crate::archive::after_partial;

const MAX_ITEMS: usize = 100_000;
/// Of text. A search's reads wait for a slice's commit.
const SLICE_BYTES: usize = 512 << 10;

fn check(index: usize, item: &NewItem) -> Result<()> {
    let bad =
        |field: &str, why: &str| Err(Error::bad_field(&format!("items[{index}].{field}"), why));
    match urls::parse(&item.url) {
        _ if item.text.is_some() && item.turns.is_some() => {
            bad("turns", "give text or turns, not both")
        }
        Ok(_) => Ok(()),
        Err(why) => bad("url", &why.to_string()),
    }
}

fn next_slice(items: &mut impl Iterator<Item = NewItem>, count: usize) -> Vec<Incoming> {
    let (mut slice, mut bytes) = (Vec::new(), 0);
    while slice.len() < count && bytes < SLICE_BYTES {
        let Some(item) = items.next() else { break };
        bytes += text_bytes(&item.text, &item.turns);
        slice.push(item.into());
    }
    slice
}

impl Ingest {
    pub(crate) async fn add(&self, items: Vec<NewItem>) -> Result<Added> {
        if items.len() > MAX_ITEMS {
            let message = format!("items: at most {MAX_ITEMS} a request");
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        for (index, item) in items.iter().enumerate() {
            check(index, item)?;
            self.archive.give_way().await;
        }
        let erasures = self.archive.erasures();
        let (mut items, mut added) = (items.into_iter(), Added::default());
        while items.len() > 0 {
            let done = (added.added + added.updated) as usize;
            let slice = next_slice(&mut items, self.archive.items_a_commit());
            let outcomes = self.add_slice(slice, erasures).await;
            for outcome in outcomes.map_err(|error| after_partial(error, done))? {
                match outcome {
                    Outcome::Added(_) => added.added += 1,
                    Outcome::Skipped(_) | Outcome::Invalid(_) => added.skipped += 1,
                    _ => added.updated += 1,
                }
            }
        }
        Ok(added)
    }

    async fn add_slice(&self, slice: Vec<Incoming>, erasures: u32) -> Result<Vec<Outcome>> {
        let mut transaction = self.archive.begin().await;
        self.archive.require_no_erasure_since(erasures)?;
        let outcomes = self.stage(&mut transaction, slice, Origin::Request).await?;
        transaction.commit().await.map(|()| outcomes)
    }
}
