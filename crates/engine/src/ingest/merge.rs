//! Folds one sighting of an item into what is stored for it.

use retrace_core::exclusion::Span;
use retrace_core::page_text;
use retrace_core::privacy::mask_private_title;
use retrace_core::transcript;
use retrace_core::urls::Address;
use retrace_core::versions::{PageReading, Read, Version, Versions};
use retrace_protocol::{
    DEFAULT_PROJECT, Kind, MAX_TEXT_CHARS, NewItem, Notice, Place, Role, Time, Turn,
};

use super::Ingest;
use super::tidy::one_line;
use super::{Incoming, Origin};
use crate::archive::{Record, Stored, Transaction};

const TITLE_FROM_PROMPT_CHARS: usize = 80;
/// A history entry this fresh is the user browsing now, rather than the copy of the past.
const LIVE_VISIT: Time = 30_000;
/// Readings of one visit that are closer than this count as one sighting.
const ONE_SIGHTING: Time = 5 * 60_000;
/// A tab opened longer ago than this before it is read was not seen when it was opened.
const READ_ON_OPENING: Time = 3_600_000;

impl Record {
    fn take_turns(
        &mut self,
        turns: Vec<Turn>,
        mut notices: Vec<Notice>,
        origin: Origin,
        time: Time,
    ) {
        let (mut versions, before) = (self.versions(), &self.stored.item.notices);
        let has_gaps = |turns: &[Turn]| turns.iter().any(|turn| turn.gap_before);
        let read = if origin == Origin::Import { Read::IMPORTED } else { Read::at(time) };
        let incoming = Version::new("", String::new(), turns, read);
        notices.retain(|it| {
            matches!(
                it,
                Notice::Cut | Notice::Withheld | Notice::PartsOmitted | Notice::LayoutNotRecognised
            )
        });
        let lasting = |notice: &&Notice| match notice {
            Notice::Undated => true,
            Notice::Withheld => !origin.is_save_now(),
            Notice::Cut | Notice::PartsOmitted => origin != Origin::Request,
            _ => false,
        };
        notices.extend(before.iter().filter(lasting));
        match origin {
            Origin::Chat { reaches_end, unfinished, .. } => {
                let old = &versions.main.turns;
                let mut merged = transcript::merge_window(old, &incoming.turns, reaches_end);
                let [last, last_shown] =
                    [&merged, &incoming.turns].map(|it| it.last().map(|it| &it.text));
                let was_unfinished = before.contains(&Notice::Partial) && !has_gaps(old);
                if (unfinished && last == last_shown) || (was_unfinished && !reaches_end) {
                    notices.push(Notice::Partial);
                }
                notices.extend(
                    transcript::cut_to_fit(&mut merged, MAX_TEXT_CHARS).then_some(Notice::Cut),
                );
                versions.take_turns(merged, &incoming);
            }
            Origin::Import => versions.absorb(Versions { main: incoming, copies: Vec::new() }),
            _ => versions.replace(incoming),
        }
        notices.extend(has_gaps(&versions.main.turns).then_some(Notice::Partial));
        self.stored.item.notices = notices;
        self.set_versions(versions);
    }

    fn take_text(&mut self, text: String, new: &Incoming, origin: Origin, time: Time) {
        let (mut versions, title) = (self.versions(), &new.item.title);
        let is_locus = self.stored.item.kind == Kind::Locus;
        let whole = |text: String| {
            // Only a capture or a saved page gives forms. Elsewhere, what looks like a mark is none.
            let is_plain = is_locus || new.has_forms || !page_text::has_marks(&text);
            let text = if is_plain { text } else { page_text::marked(&text, &[]) };
            Version::new(title, text, Vec::new(), Read::at(time))
        };
        let is_main = match origin {
            Origin::Note => {
                versions.main = whole(text);
                true
            }
            Origin::Request if !is_locus => {
                versions.replace(whole(text));
                true
            }
            Origin::Import if !new.item.url.starts_with("retrace:locus/") => {
                let imported = Version::new("", whole(text).text, Vec::new(), Read::IMPORTED);
                // An item with no web address is only what its file says.
                match new.item.url.starts_with("retrace:") && versions.main.turns.is_empty() {
                    true => versions.supersede(imported),
                    false => versions.take_imported(imported),
                }
                let is_cut = new.item.notices.iter().flatten().any(|it| *it == Notice::Cut);
                self.stored.item.notices.extend(is_cut.then_some(Notice::Cut));
                false
            }
            _ if !versions.main.turns.is_empty() => return,
            Origin::Page { opened_at, .. } => {
                let rewritten = &Vec::from_iter(new.rewritten.iter().map(String::as_str));
                versions.take_page(&PageReading {
                    title,
                    text: &text,
                    rewritten,
                    opened_at,
                    now: time,
                })
            }
            // Editors change line ends.
            _ if text
                .split_whitespace()
                .eq(page_text::plain(&versions.main.text).split_whitespace()) =>
            {
                return;
            }
            _ => {
                versions.supersede(whole(text));
                true
            }
        };
        if is_main {
            self.take_notices(&new.item);
        }
        self.set_versions(versions);
    }

    fn take_notices(&mut self, new: &NewItem) {
        let notices = &mut self.stored.item.notices;
        notices.retain(|notice| *notice == Notice::Undated);
        notices.extend(new.notices.iter().flatten().filter(|notice| **notice != Notice::Undated));
    }

    /// A page shows what it is only once it has loaded, so what this visit gave before then goes.
    fn take_back_visit(&mut self, opened_at: Time) -> bool {
        let earlier =
            Vec::from_iter(self.stored.sightings().into_iter().filter(|&it| it < opened_at));
        let (mut versions, before) = (self.versions(), self.clone());
        versions.remove(&[Span { from: opened_at, until: Time::MAX }], &earlier, false);
        versions.main.title = mask_private_title(&versions.main.title);
        self.set_versions(versions);
        !self.body.has_words_of(&before.body) || self.stored.item.title != before.stored.item.title
    }

    fn take_title(&mut self, title: &str, may_replace: bool) {
        let (item, turns) = (&mut self.stored.item, &self.body.turns);
        if !title.is_empty() && (may_replace || item.title.is_empty()) {
            item.title = title.to_owned();
        }
        if item.title.is_empty() {
            let prompt = turns.iter().find(|turn| turn.role == Role::User).or(turns.first());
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
                crate::archive::add_tag(&mut item.tags, &tag);
                offered_tags.push(tag);
            }
        }
    }
}

impl Ingest {
    pub(super) fn merge(
        &self,
        transaction: &mut Transaction<'_>,
        record: &mut Record,
        mut new: Incoming,
        address: &Address,
        origin: Origin,
    ) {
        let (now, before) = (self.archive.now(), &record.stored.item);
        let time = new.item.time.unwrap_or(now);
        let (is_new, was_visit) = (before.seen.is_empty(), before.kind == Kind::Visit);
        let is_latest = is_new || new.item.time.is_some_and(|time| time >= before.last_seen());
        let is_later = is_new || time > before.last_seen();
        let has_turns = new.item.turns.is_some();
        // An import leaves an item where it is, unless only the history had put it there.
        let is_filed = origin == Origin::Import && (before.imported || !was_visit);
        let may_retitle = match origin {
            Origin::History => is_latest && was_visit,
            // A bookmark's name, say, should not replace the title of a page that was read.
            Origin::Import | Origin::Backup => has_turns && (is_latest || was_visit),
            // With text, a page has the title of its main version. Without, as a PDF is at first,
            // it may have only a file name to offer.
            Origin::Page { .. } => was_visit,
            Origin::Request | Origin::Note | Origin::Chat { .. } => true,
        };

        if let Origin::Page { opened_at, manual: false } = origin {
            let stored = &mut record.stored;
            let is_discovered = new.private.is_some() && stored.private.is_none() && !stored.kept;
            stored.private = new.private;
            if is_discovered && !is_new && record.take_back_visit(opened_at) {
                transaction.strip(record.stored.item.id);
            }
        }
        self.take_times(&mut record.stored, &new.item, origin, now);
        let read_at =
            if origin == Origin::Request || origin == Origin::Import { time } else { now };
        if let Some(turns) = new.item.turns.take() {
            record.take_turns(turns, new.item.notices.take().unwrap_or_default(), origin, read_at);
        } else if let Some(text) = new.item.text.take() {
            record.body.framed.absorb(std::mem::take(&mut new.framed));
            record.take_text(text, &new, origin, read_at);
        } else if record.body.is_empty() && origin != Origin::History {
            record.take_notices(&new.item);
        } else if new.item.notices.iter().flatten().any(|it| *it == Notice::Withheld) {
            record.stored.item.notices.push(Notice::Withheld);
        } else if was_visit {
            record.stored.item.notices.retain(|notice| *notice != Notice::Damaged);
        }
        let Incoming { item: new, mut places, imported, is_backdated, .. } = new;
        if was_visit && has_turns && matches!(origin, Origin::Chat { .. }) {
            // The history's title for an unnamed chat is only the site's name.
            record.stored.item.title.clear();
        }
        record.take_title(&new.title, may_retitle);

        let is_past = origin == Origin::History && now - time > LIVE_VISIT;
        let projects = &transaction.meta.projects;
        places.retain(|place| projects.iter().any(|project| project.id == place.project));
        if places.is_empty() && (is_new || !(is_past || is_filed)) {
            let project = if is_past { DEFAULT_PROJECT } else { self.archive.active_project() };
            places.push(Place { project, room: None });
        }
        record.take_labels(&places, new.tags.unwrap_or_default());

        match origin {
            Origin::History => {
                let times = Vec::from_iter(new.also_seen.into_iter().flatten().chain([time]));
                let unknown = record.stored.note_loads(&new.url, &times, !is_backdated, now);
                if new.visits.is_none() && is_later {
                    let visits = &mut record.stored.item.visits;
                    *visits = visits.saturating_add(unknown.saturating_sub(is_new.into()));
                }
            }
            Origin::Page { opened_at, .. } | Origin::Chat { opened_at, .. } => {
                record.stored.note_capture(&new.url, opened_at, now)
            }
            _ => {}
        }
        if !is_new && address.key == record.stored.key && address.fragment.is_none() {
            record.stored.prefer_secure(&address.url);
        }
        let Stored { item, kept, wanted_at, key, .. } = &mut record.stored;
        *kept |= origin.is_save_now();
        if origin.is_save_now() || origin == Origin::Request {
            *wanted_at = now;
        }
        // A chat's address says which account or project it is in, which only the live site knows.
        // A page's may so far be only that of a link which redirected to it.
        let is_first_reading =
            was_visit && matches!(origin, Origin::Page { .. }) && *key == address.key;
        if matches!(origin, Origin::Chat { .. }) || is_first_reading {
            item.url.clone_from(&address.url);
            item.site.clone_from(&address.site);
        }
        item.imported |= imported;
        item.source = item.source.take().or(new.source);
        item.notices.sort_unstable();
        item.notices.dedup();
    }

    /// A page is dated by its visits. A chat is dated by its messages, never by being reopened.
    fn take_times(&self, stored: &mut Stored, new: &NewItem, origin: Origin, now: Time) {
        let mut sightings = stored.sightings();
        let (item, is_new) = (&mut stored.item, sightings.is_empty());
        let is_asked = matches!(origin, Origin::Request | Origin::Note);
        let arrived = match origin {
            Origin::Page { opened_at, .. } | Origin::Chat { opened_at, .. } => Some(opened_at),
            _ => is_asked.then(|| new.time.unwrap_or(now)),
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
        let is_now =
            is_asked || matches!(origin, Origin::Page { .. } | Origin::Chat { live: true, .. });
        if new.turns.is_some() {
            let marked = |notices: &[Notice]| notices.contains(&Notice::Undated);
            let undated =
                marked(new.notices.as_deref().unwrap_or_default()) || (times.is_empty() && !is_now);
            let becomes_chat = item.kind != Kind::Conversation;
            if undated && becomes_chat {
                item.notices.push(Notice::Undated);
            } else if !undated && !times.is_empty() && (becomes_chat || marked(&item.notices)) {
                // Real dates replace the days on which it was merely opened.
                let last_opened = if becomes_chat { item.seen.last() } else { item.seen.first() };
                sightings.retain(|time| Some(time) > last_opened);
                item.notices.retain(|notice| *notice != Notice::Undated);
            }
        } else if origin == Origin::Import && is_new && times.is_empty() {
            item.notices.push(Notice::Undated);
        } else if item.kind != Kind::Conversation && (is_now || !times.is_empty()) {
            // A real date replaces the day on which an undated bookmark was imported.
            if item.notices.contains(&Notice::Undated) {
                sightings.retain(|time| *time != item.first_seen);
            }
            item.notices.retain(|notice| *notice != Notice::Undated);
        }
        if let Origin::Page { opened_at, manual: false } = origin {
            // One in the future is by another clock, and dates text that it would leave undated.
            let is_superseded =
                |last: &mut Time| *last > opened_at && (0..ONE_SIGHTING).contains(&(now - *last));
            sightings.pop_if(is_superseded);
            times.extend(Some(opened_at).filter(|at| now - at < READ_ON_OPENING));
        }
        let dated_by_caller = is_asked && !times.is_empty();
        if (is_now && !dated_by_caller) || (is_new && times.is_empty()) {
            times.push(now);
        }
        sightings.extend(times);
        stored.set_sightings(sightings, &*self.archive.host);
    }
}
