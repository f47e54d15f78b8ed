//! Loci: Markdown notes that outlive what they were made from.

use retrace_core::urls;
use retrace_formats::locus::{self, LocusFile};
use retrace_formats::{markdown, page_markdown};
use retrace_protocol::library::{Crystallise, LocusWords, SaveLocus, TextFile};
use retrace_protocol::{
    Error, ErrorCode, Item, ItemId, Kind, Link, MAX_TEXT_CHARS, NewItem, Place, Result, Role, Time,
    Turn,
};

use super::Organiser;
use crate::archive::{Stored, Transaction, distinct};
use crate::ingest::{Incoming, Origin};

/// A locus is known by when it was made, which its exported file records too.
pub fn locus_url(created_at: Time) -> String {
    format!("retrace:locus/{created_at}")
}

fn as_sections<'a>(turns: impl IntoIterator<Item = &'a Turn>) -> String {
    let section = |turn: &Turn| {
        let speaker = if turn.role == Role::User { "You" } else { "Assistant" };
        format!("## {speaker}\n\n{}", markdown::disarm(&turn.text))
    };
    turns.into_iter().map(section).collect::<Vec<_>>().join("\n\n")
}

/// In the chat's order, each once.
fn chosen_turns<'a>(turns: &'a [Turn], indexes: &[u32]) -> Result<Vec<&'a Turn>> {
    let chosen: Option<Vec<_>> =
        distinct(indexes).into_iter().map(|index| turns.get(index as usize)).collect();
    chosen
        .filter(|chosen| !chosen.is_empty())
        .ok_or_else(|| Error::bad_field("turns", "must name turns that this item has"))
}

fn require_locus(item: &Item) -> Result<()> {
    if item.kind == Kind::Locus { Ok(()) } else { Err(Error::bad_field("id", "is not a note")) }
}

pub(super) fn require_room_for(text: &str) -> Result<()> {
    match text.chars().nth(MAX_TEXT_CHARS) {
        None => Ok(()),
        Some(_) => {
            let message = format!("text: at most {MAX_TEXT_CHARS} characters");
            Err(Error::new(ErrorCode::TooLarge, message))
        }
    }
}

impl Organiser {
    pub(super) async fn crystallise(&self, Crystallise { id, turns }: Crystallise) -> Result<Item> {
        let (item, body) = self.archive.load_one(id).await?;
        let text = match (item.kind, turns) {
            (Kind::Page, None) => page_markdown::main_text(&body.text),
            (Kind::Conversation, None) => as_sections(&body.turns),
            (Kind::Page | Kind::Conversation, Some(indexes)) => {
                as_sections(chosen_turns(&body.turns, &indexes)?)
            }
            (Kind::Locus | Kind::Visit, _) => {
                return Err(Error::bad_field("id", "is neither a chat nor a page with text"));
            }
        };
        let source = Some(Link { url: item.url, title: item.title.clone() });
        let (title, tags) = (item.title, Some(item.tags));
        self.note_once(NewItem { title, text: Some(text), tags, source, ..NewItem::default() })
            .await
    }

    pub(super) async fn save_locus(
        &self,
        SaveLocus { id, title, text, source, edited_from }: SaveLocus,
    ) -> Result<Item> {
        require_room_for(&text)?;
        if text.trim().is_empty() {
            return Err(Error::bad_field("text", "a note cannot be empty"));
        }
        self.write_locus(
            id,
            edited_from,
            NewItem { title, text: Some(text), source, ..NewItem::default() },
        )
        .await
    }

    async fn write_locus(
        &self,
        id: Option<ItemId>,
        edited_from: Option<LocusWords>,
        mut note: NewItem,
    ) -> Result<Item> {
        let transaction = self.archive.begin().await;
        let stored = match id {
            Some(id) if edited_from.is_none() => Some(self.archive.load_one(id).await?),
            _ => self.archive.load(id.as_slice()).await?.pop(),
        };
        let mut places = Vec::new();
        if let Some((item, body)) = stored {
            require_locus(&item)?;
            places = item.places;
            if note.title.trim().is_empty() {
                note.title.clone_from(&item.title);
            }
            let overwrites = |from: LocusWords| {
                let is_lost = |old: &str, stored: &str, new: &str| stored != old && stored != new;
                is_lost(&from.title, &item.title, &note.title)
                    || is_lost(&from.text, &body.text, note.text.as_deref().unwrap_or_default())
            };
            if !edited_from.is_some_and(overwrites) {
                note.url = item.url;
            } else {
                // It was changed elsewhere meanwhile, and neither version may be lost.
                (note.tags, note.source) = (Some(item.tags), item.source);
            }
        }
        self.commit_locus(transaction, note, places).await
    }

    /// Makes a locus in its source's projects, unless that source has one with this very text.
    pub(super) async fn note_once(&self, note: NewItem) -> Result<Item> {
        let transaction = self.archive.begin().await;
        let mut places = Vec::new();
        if let Some(Link { url, .. }) = &note.source {
            let source = self.archive.stored_by_url(url).await?;
            for made in self.loci_from(url, source.as_ref()).await? {
                if note.text.as_ref() == Some(&self.archive.load_one(made.id).await?.1.text) {
                    return Ok(made);
                }
            }
            let theirs = source.into_iter().flat_map(|source| source.item.places);
            places.extend(theirs.map(|place| Place { room: None, ..place }));
        }
        self.commit_locus(transaction, note, places).await
    }

    /// Those made from this address, or from any other of the item that is stored there.
    pub(super) async fn loci_from(&self, url: &str, stored: Option<&Stored>) -> Result<Vec<Item>> {
        let keys_of = |url: &str| urls::identify(url).into_iter().flat_map(|it| it.keys());
        let keys = match stored {
            Some(stored) => Vec::from_iter(stored.keys().cloned()),
            None => Vec::from_iter(keys_of(url)),
        };
        let ids = self.archive.ids_where(|entry| entry.kind == Kind::Locus);
        let mut loci = self.archive.items(&ids).await?;
        loci.retain(|locus| {
            locus.source.iter().any(|source| keys_of(&source.url).any(|key| keys.contains(&key)))
        });
        Ok(loci)
    }

    async fn commit_locus(
        &self,
        mut transaction: Transaction<'_>,
        mut note: NewItem,
        places: Vec<Place>,
    ) -> Result<Item> {
        if note.url.is_empty() {
            let mut created_at = self.archive.now();
            while self.archive.stored_by_url(&locus_url(created_at)).await?.is_some() {
                created_at += 1;
            }
            (note.url, note.time) = (locus_url(created_at), Some(created_at));
        }
        let incoming = vec![Incoming { places, ..note.into() }];
        let saved = self.ingest.stage(&mut transaction, incoming, Origin::Note).await?[0].id();
        transaction.commit().await?;
        Ok(self.archive.load_one(saved.unwrap_or_default()).await?.0)
    }

    pub(crate) async fn locus_file(&self, id: ItemId) -> Result<TextFile> {
        let (item, body) = self.archive.load_one(id).await?;
        require_locus(&item)?;
        let stem = locus::file_stem(
            &item.title,
            item.first_seen,
            self.archive.host.utc_offset(item.first_seen),
        );
        let text = locus::write(&LocusFile {
            id: stem.clone(),
            title: item.title,
            tags: item.tags,
            room_id: locus::room_name(&item.places, &self.archive.meta.borrow().rooms),
            created_at: item.first_seen,
            source: item.source,
            text: body.text,
        });
        Ok(TextFile { name: format!("{stem}.md"), text })
    }
}
