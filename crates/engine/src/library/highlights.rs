//! Highlights: loci that open with a quotation from their source, and go on with a comment.

use retrace_core::privacy::{governing_rule, mask_secrets};
use retrace_core::urls::{self, Refusal};
use retrace_formats::markdown;
use retrace_protocol::library::{NoteOn, SaveHighlight};
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::search::{Block, Run};
use retrace_protocol::{Error, ErrorCode, Item, ItemId, Link, MAX_TITLE_CHARS, NewItem, Result};

use super::Organiser;
use super::loci::require_room_for;
use crate::blocks;

const TITLE_CHARS: usize = 70;
const COMMENT_CHARS: usize = 400;

/// On one line, and cut between words where the script has spaces.
fn opening(text: &str, chars: usize) -> String {
    let line = Vec::from_iter(text.split_whitespace().take(chars)).join(" ");
    let Some((end, _)) = line.char_indices().nth(chars) else { return line };
    let end = line[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end);
    format!("{}…", line[..end].trim_end_matches([',', ';', ':', '.']))
}

fn lines_of(blocks: &[Block]) -> Vec<String> {
    let line = |runs: &Vec<Run>| String::from_iter(runs.iter().map(|run| &*run.text));
    let of_one = |block: &Block| match block {
        Block::Paragraph { runs, .. } | Block::Heading { runs, .. } | Block::Code { runs, .. } => {
            line(runs).lines().map(str::to_owned).collect()
        }
        Block::Quote { blocks }
        | Block::Secondary { blocks }
        | Block::Post { blocks, .. }
        | Block::Moment { blocks, .. } => lines_of(blocks),
        Block::List { entries, .. } => entries.iter().flat_map(|entry| lines_of(entry)).collect(),
        Block::Table { rows, .. } => rows.iter().flatten().map(line).collect(),
        Block::Rule => Vec::new(),
    };
    blocks.iter().flat_map(of_one).collect()
}

fn taken_apart(item: Item, text: &str) -> NoteOn {
    // A note of a whole page can be long, and need not be laid out to see that it is no highlight.
    let text = if text.trim_start().starts_with('>') { text } else { "" };
    let blocks = blocks::from_markdown(text, &|_| Vec::new());
    let (quote, comment) = blocks.split_at(blocks.len().min(1));
    let comment = opening(&lines_of(comment).join(" "), COMMENT_CHARS);
    NoteOn { item, quote: lines_of(quote), comment }
}

impl Organiser {
    pub(super) async fn save_highlight(&self, request: SaveHighlight) -> Result<Item> {
        let SaveHighlight { source, frame, quote, comment } = request;
        if quote.trim().is_empty() {
            return Err(Error::bad_field("quote", "cannot be empty"));
        }
        require_room_for(&quote)?;
        frame.iter().chain([&source.url]).try_for_each(|url| self.require_text_is_kept(url))?;
        // Unlike the comment, these are a page's words, and are masked as any capture is.
        let (quote, title) = (mask_secrets(&quote), mask_secrets(&source.title));
        let source = match urls::identify(&source.url) {
            Ok(address) => {
                let stored = self.archive.stored_by_url(&source.url).await?;
                let url = stored.map_or(address.url, |stored| stored.item.url);
                Some(Link { url, title: opening(&title, MAX_TITLE_CHARS) })
            }
            Err(Refusal::NeverKept) => None,
            Err(refusal) => return Err(Error::bad_field("source.url", refusal)),
        };
        let quoted = markdown::escape(&quote).replace('\n', "\n> ");
        let mut text = format!("> {quoted}\n\n{}", comment.unwrap_or_default().trim());
        text.truncate(text.trim_end().len());
        require_room_for(&text)?;
        let title = opening(&quote, TITLE_CHARS);
        self.note_once(NewItem { title, text: Some(text), source, ..NewItem::default() }).await
    }

    /// As for "Save now", a pause does not stand in the way, but a site rule does.
    fn require_text_is_kept(&self, url: &str) -> Result<()> {
        let meta = self.archive.meta.borrow();
        match governing_rule(&meta.rules, url).filter(|rule| rule.level != RuleLevel::Allow) {
            None => Ok(()),
            Some(rule) => {
                let message = format!(
                    "The site rule for {} keeps this text out. You can change it in Settings.",
                    rule.pattern
                );
                Err(Error::new(ErrorCode::Forbidden, message))
            }
        }
    }

    pub(super) async fn notes_on(&self, id: ItemId) -> Result<Vec<NoteOn>> {
        let mut notes = Vec::new();
        let Some(source) = self.archive.stored(&[id]).await?.pop() else { return Ok(notes) };
        for made in self.loci_from(&source.item.url, Some(&source)).await? {
            let loaded = self.archive.load_whole(made.id).await?;
            notes.extend(loaded.map(|(item, body)| taken_apart(item, &body.text)));
        }
        notes.sort_by_key(|note| note.item.first_seen);
        Ok(notes)
    }
}
