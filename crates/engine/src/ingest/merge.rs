//! Folds one sighting of an item into what is stored for it.

use retrace_core::transcript;
use retrace_core::urls::{self, Address};
use retrace_protocol::{DEFAULT_PROJECT, Item, ItemId, Kind, NewItem, Notice, Place, Role, Time};

use super::tidy::{cut_turns, one_line};
use super::{Incoming, Origin};
use crate::Engine;
use crate::archive::{Body, Meta, Spelling, Stored};

const TITLE_FROM_PROMPT_CHARS: usize = 80;
const MAX_SPELLINGS: usize = 16;
/// A history entry this fresh is the user browsing now, rather than the copy of the past.
const LIVE_VISIT: Time = 30_000;

pub struct Draft {
    pub stored: Stored,
    pub body: Body,
    pub changed: bool,
    /// Its title, address or text changed, so it has to be indexed again.
    pub reworded: bool,
}

impl Draft {
    pub fn blank(id: ItemId, address: &Address) -> Self {
        let is_locus = address.key.starts_with("retrace:locus/");
        let item = Item {
            id,
            kind: if is_locus { Kind::Locus } else { Kind::Visit },
            url: address.url.clone(),
            title: String::new(),
            site: address.site.clone(),
            first_seen: Time::MAX,
            seen: Vec::new(),
            visits: 0,
            places: Vec::new(),
            tags: Vec::new(),
            notices: Vec::new(),
            imported: false,
            source: None,
        };
        let stored = Stored {
            item,
            key: address.key.clone(),
            revision: 0,
            fingerprint: 0,
            hidden_at: None,
            spellings: Vec::new(),
            offered_projects: Vec::new(),
            offered_tags: Vec::new(),
        };
        Self { stored, body: Body::default(), changed: true, reworded: true }
    }

    /// `may_replace` is false for text that may be older than what is stored.
    fn take_text(&mut self, new: &mut NewItem, origin: Origin, may_replace: bool) {
        let (item, old) = (&mut self.stored.item, &self.body);
        let mut notices = new.notices.clone().unwrap_or_default();
        let (text, turns) = if let Some(turns) = new.turns.take() {
            let mut turns = match origin {
                Origin::Chat { reaches_end, .. } => {
                    transcript::merge_window(&old.turns, &turns, reaches_end)
                }
                Origin::Import if !old.turns.is_empty() => transcript::fuller(&old.turns, &turns),
                _ => turns,
            };
            notices.retain(|notice| *notice == Notice::Cut);
            notices.extend(cut_turns(&mut turns).then_some(Notice::Cut));
            notices.extend(turns.iter().any(|turn| turn.gap_before).then_some(Notice::Partial));
            (String::new(), turns)
        } else if old.is_empty() {
            (new.text.take().unwrap_or_default(), Vec::new())
        } else {
            match new.text.take() {
                Some(text)
                    if origin == Origin::Request || (may_replace && old.turns.is_empty()) =>
                {
                    (text, Vec::new())
                }
                _ => return,
            }
        };
        if text.is_empty() && turns.is_empty() && origin == Origin::History {
            return;
        }
        item.notices.retain(|notice| *notice == Notice::Undated);
        item.notices.extend(notices.into_iter().filter(|notice| *notice != Notice::Undated));
        if (&text, &turns) == (&old.text, &old.turns) {
            return;
        }
        if item.kind != Kind::Locus {
            item.kind = if turns.is_empty() { Kind::Page } else { Kind::Conversation };
        }
        self.body = Body::new(text, turns);
        self.reworded = true;
    }

    fn take_title(&mut self, title: &str, may_replace: bool) {
        let item = &mut self.stored.item;
        if !title.is_empty() && (may_replace || item.title.is_empty()) {
            item.title = title.to_owned();
        }
        if item.title.is_empty() {
            let prompt = self
                .body
                .turns
                .iter()
                .find(|turn| turn.role == Role::User)
                .or(self.body.turns.first());
            item.title = prompt
                .map(|turn| one_line(&turn.text, TITLE_FROM_PROMPT_CHARS))
                .unwrap_or_default();
        }
    }

    fn take_labels(&mut self, places: &[Place], tags: Vec<String>) {
        let Stored { item, offered_projects, offered_tags, .. } = &mut self.stored;
        for place in places {
            if let Some(own) = item.places.iter_mut().find(|own| own.project == place.project) {
                own.room = own.room.or(place.room);
            }
            if !offered_projects.contains(&place.project) {
                offered_projects.push(place.project);
                if item.places.iter().all(|own| own.project != place.project) {
                    item.places.push(*place);
                }
            }
        }
        for tag in tags {
            if !tag.is_empty() && !offered_tags.contains(&tag) {
                crate::library::add_tag(&mut item.tags, &tag);
                offered_tags.push(tag);
            }
        }
    }

    fn take_spelling(&mut self, url: &str, visited: Time) {
        let spellings = &mut self.stored.spellings;
        let hash = Spelling::hash_of(url);
        match spellings.iter_mut().find(|known| known.hash == hash) {
            Some(known) => known.visited = known.visited.max(visited),
            None => spellings.push(Spelling {
                url: urls::is_safe_to_keep(url).then(|| url.to_owned()),
                hash,
                visited,
            }),
        }
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.visited));
        spellings.truncate(MAX_SPELLINGS);
    }
}

impl Engine {
    /// Says whether anything changed.
    pub(super) fn merge(
        &self,
        meta: &Meta,
        draft: &mut Draft,
        incoming: Incoming,
        address: &Address,
        origin: Origin,
    ) -> bool {
        let Incoming { item: mut new, mut places, imported } = incoming;
        let before = draft.stored.clone();
        let was_reworded = std::mem::take(&mut draft.reworded);
        let time = new.time.unwrap_or(self.now());
        let is_new = before.item.seen.is_empty();
        let is_latest = is_new || new.time.is_some_and(|time| time >= before.item.last_seen());
        let may_replace = match origin {
            Origin::History => is_latest && before.item.kind == Kind::Visit,
            // A bookmark's name, say, should not replace the title of a page that was read.
            Origin::Import => is_latest && (new.text.is_some() || new.turns.is_some()),
            // A page sent without text, as a PDF is at first, has only its file name for a title.
            Origin::Page { .. } => new.text.is_some() || before.item.kind == Kind::Visit,
            Origin::Request | Origin::Chat { .. } => true,
        };

        self.take_times(&mut draft.stored.item, &new, origin);
        let upgrades_visit = before.item.kind == Kind::Visit && new.turns.is_some();
        draft.take_text(&mut new, origin, may_replace);
        draft.take_title(&new.title, may_replace || upgrades_visit);

        let is_past = origin == Origin::History && self.now() - time > LIVE_VISIT;
        places.retain(|place| meta.projects.iter().any(|project| project.id == place.project));
        if places.is_empty() && (is_new || !is_past) {
            let project = if is_past { DEFAULT_PROJECT } else { self.active_project() };
            places.push(Place { project, room: None });
        }
        draft.take_labels(&places, new.tags.take().unwrap_or_default());

        match origin {
            Origin::History => draft.take_spelling(&new.url, time),
            Origin::Page { opened_at, .. } | Origin::Chat { opened_at, .. } => {
                draft.take_spelling(&new.url, opened_at)
            }
            Origin::Request | Origin::Import => {}
        }
        let Stored { item, hidden_at, .. } = &mut draft.stored;
        // A chat's address says which account or project it is in, which only the live site knows.
        if matches!(origin, Origin::Chat { .. }) {
            item.url.clone_from(&address.url);
        }
        *hidden_at = None;
        item.imported |= imported;
        item.source = item.source.take().or(new.source);
        item.notices.sort_unstable();
        item.notices.dedup();

        draft.reworded |= (&item.title, &item.url) != (&before.item.title, &before.item.url);
        let changed = draft.reworded || draft.stored != before;
        draft.reworded |= was_reworded;
        draft.changed |= changed;
        changed
    }

    /// A page is dated by its visits. A chat is dated by its messages, never by being reopened.
    fn take_times(&self, item: &mut Item, new: &NewItem, origin: Origin) {
        let is_new = item.seen.is_empty();
        let arrived = match origin {
            Origin::Page { opened_at, .. } | Origin::Chat { opened_at, .. } => Some(opened_at),
            Origin::Request => new.time.or(Some(self.now())),
            Origin::History | Origin::Import => None,
        };
        let is_another_visit =
            item.kind != Kind::Conversation && arrived.is_some_and(|at| at > item.last_seen());
        item.visits =
            new.visits.unwrap_or(1).max(item.visits.saturating_add(u32::from(is_another_visit)));
        if origin == Origin::History && item.kind == Kind::Conversation {
            return;
        }

        let mut times: Vec<Time> =
            new.time.into_iter().chain(new.also_seen.iter().flatten().copied()).collect();
        times.extend(new.turns.iter().flatten().filter_map(|turn| turn.time));
        let is_now = matches!(
            origin,
            Origin::Request | Origin::Page { .. } | Origin::Chat { live: true, .. }
        );
        if new.turns.is_some() {
            let marked = |notices: &[Notice]| notices.contains(&Notice::Undated);
            let undated =
                marked(new.notices.as_deref().unwrap_or_default()) || (times.is_empty() && !is_now);
            let becomes_chat = item.kind != Kind::Conversation;
            if undated && becomes_chat {
                item.notices.push(Notice::Undated);
            } else if !undated && !times.is_empty() && (becomes_chat || marked(&item.notices)) {
                // Real dates replace the days on which it was merely opened.
                let opened = if becomes_chat { item.seen.len() } else { 1 };
                item.seen.drain(..opened);
                item.first_seen = item.seen.first().copied().unwrap_or(Time::MAX);
                item.notices.retain(|notice| *notice != Notice::Undated);
            }
        }
        let dated_by_caller = origin == Origin::Request && !times.is_empty();
        if (is_now && !dated_by_caller) || (is_new && times.is_empty()) {
            times.push(self.now());
        }
        self.mark_seen(item, times);
    }

    pub(crate) fn mark_seen(&self, item: &mut Item, times: Vec<Time>) {
        item.first_seen = times.iter().copied().fold(item.first_seen, Time::min);
        item.seen.extend(times);
        item.seen.sort_unstable_by_key(|&time| std::cmp::Reverse(time));
        item.seen.dedup_by_key(|time| self.local_day(*time));
        item.seen.reverse();
    }
}
