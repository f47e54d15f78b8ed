//! An item laid out for reading.

use retrace_core::urls;
use retrace_protocol::search::{Read, Reading};
use retrace_protocol::{Kind, Result};

use super::Searcher;
use super::matches::Matches;
use crate::blocks;

impl Searcher {
    pub(crate) async fn read(&self, asked: Read) -> Result<Option<Reading>> {
        let Read { id, query, second } = asked;
        let Some((item, body)) = self.archive.load_whole(id).await? else { return Ok(None) };
        let query = self.recollect(query.as_deref().unwrap_or("")).await?.query;
        let marker = self.words.search(&query, &|other| other == id, 1).await?.marker;
        let matches = Matches::new(&query, &marker);
        let marks = |text: &str| matches.find(text);
        let lay_out = |part: &str, is_turn: bool| match is_turn || item.kind == Kind::Locus {
            true => blocks::from_markdown(part, &marks),
            false => blocks::from_page_at(&item.url, part, &marks),
        };
        let parts = body.parts().map(|part| lay_out(part, !body.turns.is_empty())).collect();
        let copies = (body.copy_parts().zip(&body.copies))
            .map(|(parts, copy)| parts.map(|part| lay_out(part, !copy.turns.is_empty())).collect())
            .collect();
        let played = second.and_then(|second| urls::at_second(&item.url, second));
        Ok(Some(Reading {
            open_url: played.unwrap_or_else(|| item.url.clone()),
            resume: item.resume_command(),
            item: body.into_full(item),
            parts,
            copies,
        }))
    }
}
