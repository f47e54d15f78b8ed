//! An item laid out for reading, and the items that belong beside it.

use retrace_protocol::search::{Read, Reading, RelatedItems};
use retrace_protocol::{ItemId, Kind, Result, Time};

use super::Searcher;
use super::matches::Matches;
use crate::blocks;

const RELATED_ITEMS: usize = 6;
const NEARBY: Time = 2 * 3_600_000;

impl Searcher {
    pub(crate) async fn read(&self, Read { id, query }: Read) -> Result<Option<Reading>> {
        let Some((item, body)) = self.archive.load_whole(id).await? else { return Ok(None) };
        let query = self.recollect(query.as_deref().unwrap_or("")).await?.query;
        let marker = self.words.search(&query, &|other| other == id, 1).await?.marker;
        let matches = Matches::new(&query, &marker);
        let marks = |text: &str| matches.find(text);
        let lay_out = |part: &str, is_turn: bool| match is_turn || item.kind == Kind::Locus {
            true => blocks::from_markdown(part, &marks),
            false => blocks::from_page_text(part, &marks),
        };
        let parts = body.parts().map(|part| lay_out(part, !body.turns.is_empty())).collect();
        let copies = (body.copy_parts().zip(&body.copies))
            .map(|(parts, copy)| parts.map(|part| lay_out(part, !copy.turns.is_empty())).collect())
            .collect();
        Ok(Some(Reading {
            resume: item.resume_command(),
            item: body.into_full(item),
            parts,
            copies,
        }))
    }

    pub(crate) async fn related(&self, id: ItemId) -> Result<RelatedItems> {
        let similar = self.embedding.similar(id, RELATED_ITEMS).await?;
        Ok(RelatedItems {
            similar: self.archive.items(&similar).await?,
            nearby: self.archive.items(&self.nearby(id)).await?,
        })
    }

    fn nearby(&self, id: ItemId) -> Vec<ItemId> {
        let catalog = self.archive.catalog.borrow();
        let Some(at) = catalog.get(id).map(|entry| entry.last_seen()) else { return Vec::new() };
        let mut near: Vec<(Time, ItemId)> = catalog
            .visible()
            .filter_map(|(other, entry)| {
                Some((entry.seen.iter().map(|time| (time - at).abs()).min()?, other))
            })
            .filter(|&(apart, other)| other != id && apart <= NEARBY)
            .collect();
        near.sort_unstable();
        near.into_iter().take(RELATED_ITEMS).map(|(_, other)| other).collect()
    }
}
