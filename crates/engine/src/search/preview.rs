//! The `preview` request: an item's matching passages in their surroundings, laid out.

use retrace_core::page_text;
use retrace_core::words::Marker;
use retrace_protocol::Result;
use retrace_protocol::search::{GetPreview, Preview, PreviewPart};

use super::passages::{matching, passage_at, with_whole_listings};
use super::{Searcher, Stretch, speaker_name, within_query_limit};
use crate::archive::Body;

/// Where nothing matches, the item's start is shown.
const OPENING_PASSAGES: usize = 6;

impl Searcher {
    /// Marks the subject of a query as it was typed into a search box.
    pub(crate) async fn marker(&self, query: &str) -> Result<Marker> {
        let query = self.recollect(within_query_limit(query)?).await?.query;
        Ok(self.words.search(&query, &|_| false, 0).await?.marker)
    }

    pub(super) async fn preview(&self, asked: GetPreview) -> Result<Preview> {
        let marker = self.marker(asked.query.as_deref().unwrap_or("")).await?;
        let loaded = self.archive.load(&[asked.id]).await?.pop();
        let Some((item, body)) = loaded.filter(|(_, body)| !body.is_empty()) else {
            return Ok(Preview::default());
        };
        let best = asked.passage.and_then(|place| passage_at(&body, &place));
        let passages = match best {
            Some(best) => matching(&item, &body, vec![best], &marker),
            None => {
                with_whole_listings(&item, &body, 0..body.main_passages().min(OPENING_PASSAGES))
            }
        };
        let marks = |text: &str| marker.find(text).into_iter().map(|mark| mark.range).collect();
        let (mut parts, mut part_before, mut is_cut) = (Vec::new(), None, false);
        for stretch in Stretch::all_of(&body, passages) {
            let first = body.passages[stretch.0.start];
            let (part, is_new) = (body.part(first.part), part_before != Some(first.part));
            let skips = first.part > part_before.map_or(0, |before| before + 1);
            let offset_of = |best: usize| {
                let lead = part.text.get(first.start..body.passages[best].start).unwrap_or("");
                page_text::plain(lead).encode_utf16().count() as u32
            };
            let turn = part.turn.filter(|_| is_new);
            parts.push(PreviewPart {
                speaker: turn.map(|(_, turn)| speaker_name(&item, turn.role).to_owned()),
                copy_time: part.copy.map(|copy| Body::time_of(&body.copies[copy], &item)),
                gap_before: is_cut || skips || !stretch.opens_part(&body),
                best_at: best.filter(|best| stretch.0.contains(best)).map(offset_of),
                blocks: stretch.marked_blocks(&item, &body, &marks),
            });
            (part_before, is_cut) = (Some(first.part), !stretch.ends_part(&body));
        }
        let has_more = part_before.is_some_and(|at| at + 1 < body.parts().count());
        Ok(Preview { parts, gap_after: is_cut || has_more })
    }
}
