//! The `context` request: the passages that matter, as Markdown for a person or an assistant.
//!
//! Stored text is laid out and written afresh, so it cannot pass for an item's or a speaker's heading.

use retrace_core::privacy::mask_secrets;
use retrace_core::urls::{self, Refusal};
use retrace_core::versions::{Version, Versions};
use retrace_core::words::Marker;
use retrace_formats::markdown::escape_line;
use retrace_protocol::assist::{Context, DEFAULT_CONTEXT_CHARS, GetContext, GetHitContext, HitAt};
use retrace_protocol::search::{Block, MAX_LIMIT, Search};
use retrace_protocol::{Error, Item, Kind, Result, Role, Time};
use rustc_hash::FxHashSet;

use super::{Assistant, clip, markdown};
use crate::archive::Body;
use crate::search::{Found, Stretch, matching, passage_at, speaker_name};

const HITS: u32 = 10;
/// With no good hit, this many weak ones are given.
const WEAK_HITS: usize = 3;
/// A further hit is taken only while there is room for this many passages of each.
const PASSAGES_A_HIT: usize = 2;
const MAX_TITLE_BYTES: usize = 200;
/// Levels 2 and 3 are the items' and the speakers'.
const TEXT_HEADING: u8 = 4;
const GAP: &str = "…";

struct Source {
    item: Item,
    body: Body,
    /// Its passages, the one that matters most first.
    wanted: Vec<usize>,
}

/// The items asked for that are not among the sources.
#[derive(Default)]
struct LeftOut {
    missing: usize,
    /// There was no room for them.
    unread: usize,
}

/// What could be written, of which a first part is.
struct Draft<'a> {
    sources: Vec<Source>,
    /// A source and one of its passages. Each has its best before any has its next.
    picks: Vec<(usize, usize)>,
    left_out: LeftOut,
    day: &'a dyn Fn(Time) -> String,
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Assistant {
    pub(super) async fn context(&self, asked: GetContext) -> Result<Context> {
        let max_chars = asked.max_chars.unwrap_or(DEFAULT_CONTEXT_CHARS) as usize;
        let (sources, left_out) = match (asked.urls, asked.query) {
            (Some(urls), query) => self.named_sources(&urls, query.as_deref(), max_chars).await?,
            (None, Some(query)) => (self.matching_sources(query).await?, LeftOut::default()),
            (None, None) => return Err(Error::bad_field("query", "give it, or urls")),
        };
        Ok(self.written(sources, left_out, max_chars))
    }

    pub(super) async fn hit_context(&self, asked: GetHitContext) -> Result<Context> {
        let max_chars = asked.max_chars.unwrap_or(DEFAULT_CONTEXT_CHARS) as usize;
        let marker = self.searcher.marker(asked.query.as_deref().unwrap_or("")).await?;
        let (sources, left_out) = self.sources_at(asked.hits, &marker, false, max_chars).await?;
        Ok(self.written(sources, left_out, max_chars))
    }

    fn written(&self, sources: Vec<Source>, left_out: LeftOut, max_chars: usize) -> Context {
        let rounds = sources.iter().map(|source| source.wanted.len()).max().unwrap_or(0);
        let nth_of_each = |round: usize| {
            (0..).zip(&sources).filter_map(move |(at, it)| Some((at, *it.wanted.get(round)?)))
        };
        let mut room = max_chars;
        // Writing seldom shortens a text, so no more than these can fit.
        let has_room = |&(at, passage): &(usize, usize)| {
            let left = room.saturating_sub(length(&sources[at].body.passage_text(passage)));
            std::mem::replace(&mut room, left) > 0
        };
        let picks = (0..rounds).flat_map(nth_of_each).take_while(has_room).collect();
        let day = |time| retrace_formats::day(time, self.archive.host.utc_offset(time));
        Draft { sources, picks, left_out, day: &day }.within(max_chars)
    }

    async fn matching_sources(&self, query: String) -> Result<Vec<Source>> {
        let search = Search { query, limit: Some(HITS), ..Search::default() };
        let mut retrieval = self.searcher.retrieve(&search).await?;
        let mut found = std::mem::take(&mut retrieval.found);
        found.retain(|it| self.archive.may_send(&it.item));
        match found.iter().all(|it| it.weak) {
            true => found.truncate(WEAK_HITS),
            false => found.retain(|it| !it.weak),
        }
        let sources = found.into_iter().map(|Found { item, mut body, mut passages, .. }| {
            if mask_locus(&item, &mut body) {
                passages.clear();
            }
            Source { wanted: matching(&item, &body, passages, retrieval.marker()), item, body }
        });
        Ok(sources.collect())
    }

    async fn named_sources(
        &self,
        urls: &[String],
        query: Option<&str>,
        max_chars: usize,
    ) -> Result<(Vec<Source>, LeftOut)> {
        if urls.len() > MAX_LIMIT as usize {
            return Err(Error::bad_field("urls", format!("at most {MAX_LIMIT}")));
        }
        let mut hits = Vec::new();
        for url in urls {
            if let Err(refusal @ (Refusal::Malformed | Refusal::TooLong)) = urls::identify(url) {
                return Err(Error::bad_field("urls", format!("one {refusal}")));
            }
            let stored = self.archive.stored_by_url(url).await?;
            hits.extend(stored.map(|it| HitAt { id: it.item.id, passage: None }));
        }
        let marker = self.marker(super::within_limit("query", query.unwrap_or(""))?).await?;
        let missing = urls.len() - hits.len();
        let (sources, left_out) = self.sources_at(hits, &marker, true, max_chars).await?;
        Ok((sources, LeftOut { missing: missing + left_out.missing, ..left_out }))
    }

    /// In the order of `hits`, and no more than can fit. With `whole`, what does not match follows.
    async fn sources_at(
        &self,
        mut hits: Vec<HitAt>,
        marker: &Marker,
        whole: bool,
        max_chars: usize,
    ) -> Result<(Vec<Source>, LeftOut)> {
        let mut seen = FxHashSet::default();
        hits.retain(|hit| seen.insert(hit.id));
        let (mut sources, mut room, mut missing) = (Vec::new(), max_chars, 0);
        for (at, hit) in hits.iter().enumerate() {
            if room == 0 {
                return Ok((sources, LeftOut { missing, unread: hits.len() - at }));
            }
            let loaded = self.archive.load(&[hit.id]).await?.pop();
            let Some((item, mut body)) = loaded.filter(|it| self.archive.may_send(&it.0)) else {
                missing += 1;
                continue;
            };
            mask_locus(&item, &mut body);
            let best = hit.passage.as_ref().and_then(|place| passage_at(&body, place));
            let mut wanted = matching(&item, &body, Vec::from_iter(best), marker);
            let is_match = best.is_some() || !marker.find(&body.passage_text(wanted[0])).is_empty();
            if whole || !is_match {
                let main_parts = body.parts().count();
                let is_main = |&at: &usize| body.passages[at].part < main_parts;
                let main = (0..body.main_passages()).filter(is_main);
                let rest = Vec::from_iter(main.filter(|at| !wanted.contains(at)));
                wanted.extend(rest);
            }
            // Many hits are worth less, each with a prompt and no reply, than fewer with both.
            let least = wanted.iter().take(if whole { 1 } else { PASSAGES_A_HIT });
            let least: usize = least.map(|&at| length(&body.passage_text(at))).sum();
            room = room.saturating_sub(length(&item.title) + length(&item.url) + least);
            sources.push(Source { item, body, wanted });
        }
        Ok((sources, LeftOut { missing, unread: 0 }))
    }
}

/// A locus is stored exactly as it was written, secrets and all. Says whether it was cut anew.
fn mask_locus(item: &Item, body: &mut Body) -> bool {
    if item.kind != Kind::Locus {
        return false;
    }
    let text = mask_secrets(&body.text).into_owned();
    let changes = text != body.text || !body.copies.is_empty();
    body.set(Versions { main: Version { text, ..Version::default() }, copies: Vec::new() });
    changes
}

/// The greatest of `0..=most` that `fits`, which is false beyond some point, or else 0.
fn greatest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = (low + high).div_ceil(2);
        (low, high) = if fits(middle) { (middle, high) } else { (low, middle - 1) };
    }
    low
}

impl Draft<'_> {
    fn within(mut self, max_chars: usize) -> Context {
        let fits = |text: &str| length(text) <= max_chars;
        let count = greatest(self.picks.len(), |count| fits(&self.write(count).markdown));
        let Some(&(_, first)) = self.picks.first().filter(|_| count == 0) else {
            return Some(self.write(count)).filter(|it| fits(&it.markdown)).unwrap_or_default();
        };
        // Not even one passage fits whole, so it gives way from its end, a word at a time.
        let place = self.sources[0].body.passages[first];
        let text = self.sources[0].body.part(place.part).text.get(place.start..place.end);
        let ends = text.unwrap_or("").char_indices().filter(|it| !it.1.is_ascii_alphanumeric());
        for end in Vec::from_iter(ends.map(|(end, _)| end)).into_iter().rev().chain([0]) {
            self.sources[0].body.passages[first].end = place.start + end;
            let section = self.section(&self.sources[0], vec![first]);
            if fits(&section) {
                return Context { markdown: section, items: 1 };
            }
        }
        Context::default()
    }

    /// The first `count` picks, and a line on the items that are left out.
    fn write(&self, count: usize) -> Context {
        let mut passages = vec![Vec::new(); self.sources.len()];
        self.picks[..count].iter().for_each(|&(at, passage)| passages[at].push(passage));
        let given = self.sources.iter().zip(passages).filter(|it| !it.1.is_empty());
        let mut sections = Vec::from_iter(given.map(|(source, it)| self.section(source, it)));
        let items = sections.len() as u32;
        let left_out = [
            (self.sources.len() - sections.len() + self.left_out.unread, "for lack of room"),
            (self.left_out.missing, "as not in the archive, or from a blocked site"),
        ];
        for (count, why) in left_out.into_iter().filter(|it| it.0 > 0) {
            let items = if count == 1 { "item" } else { "items" };
            sections.push(format!("({count} {items} left out, {why}.)"));
        }
        Context { markdown: sections.join("\n\n"), items }
    }

    fn section(&self, Source { item, body, .. }: &Source, passages: Vec<usize>) -> String {
        let title = if item.title.is_empty() { "Untitled" } else { &item.title };
        let title = escape_line(&clip(&mask_secrets(title), MAX_TITLE_BYTES));
        let date = (self.day)(item.last_seen());
        let mut lines = vec![format!("## {title}\n<{}> · {date}", markdown::target(&item.url))];
        let (mut part_before, mut is_cut) = (None, false);
        for stretch in Stretch::all_of(body, passages).iter().filter(|_| !body.is_empty()) {
            let at = body.passages[stretch.0.start].part;
            let (part, is_new) = (body.part(at), part_before != Some(at));
            let skips = is_new && at > part_before.map_or(0, |before| before + 1);
            lines.extend((skips && !is_cut && part.copy.is_none()).then(|| GAP.to_owned()));
            let speaker = part.turn.map(|(_, turn)| match turn.role {
                // To an assistant that reads this, "You" would be itself.
                Role::User => "User".to_owned(),
                role => speaker_name(item, role).to_owned(),
            });
            let copy = part.copy.map(|copy| (self.day)(Body::time_of(&body.copies[copy], item)));
            let labels =
                speaker.into_iter().chain(copy.map(|day| format!("Earlier copy of {day}")));
            let label = Vec::from_iter(labels).join(" · ");
            lines.extend((is_new && !label.is_empty()).then(|| format!("### {label}")));
            lines.extend((is_new && !stretch.opens_part(body)).then(|| GAP.to_owned()));

            let mut blocks = stretch.blocks(item, body);
            lower_headings(&mut blocks);
            lines.extend((!blocks.is_empty()).then(|| markdown::write(&blocks)));
            (part_before, is_cut) = (Some(at), !stretch.ends_part(body));
            lines.extend(is_cut.then(|| GAP.to_owned()));
        }
        let has_more = part_before.is_some_and(|at| at + 1 < body.parts().count());
        lines.extend((has_more && !is_cut).then(|| GAP.to_owned()));
        lines.join("\n\n")
    }
}

fn lower_headings(blocks: &mut [Block]) {
    for block in blocks {
        match block {
            Block::Heading { level, .. } => *level = (*level + 2).clamp(TEXT_HEADING, 6),
            Block::Quote { blocks } | Block::Post { blocks, .. } | Block::Moment { blocks, .. } => {
                lower_headings(blocks)
            }
            Block::List { entries, .. } => entries.iter_mut().for_each(|it| lower_headings(it)),
            _ => {}
        }
    }
}
