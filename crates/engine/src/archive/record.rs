//! An item whole, and the two things done to one: taking in another record, and cutting a part out.

use retrace_core::exclusion::{Span, Withheld, joined};
use retrace_core::versions::{FrameCut, Read, Version, Versions};
use retrace_protocol::{Kind, Notice, Time, Turn};

use super::{Body, Stored};
use crate::platform::Host;

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub stored: Stored,
    pub body: Body,
}

/// What is to be taken out of an item.
#[derive(Debug, Clone, PartialEq)]
pub enum Cut {
    Whole,
    /// All but its title, address and days.
    Text,
    /// What the browser showed in these times.
    Browsed(Vec<Span>),
    /// That, and what imports say was read or written then.
    Dated(Vec<Span>),
    /// These turns of a chat.
    Turns(Withheld),
    /// What it showed in these frames.
    Framed(Vec<FrameCut>),
}

impl Record {
    pub fn versions(&self) -> Versions {
        let Self { stored: Stored { item, .. }, body } = self;
        let (title, read) = (item.title.clone(), body.read.clone());
        let mut main = Version { title, text: body.text.clone(), turns: body.turns.clone(), read };
        // Text stored without times is taken to have been there at every visit.
        let untimed = match item.kind {
            Kind::Conversation if item.imported => Read::IMPORTED,
            Kind::Conversation => Read::at(item.first_seen),
            _ => Read(item.first_seen, item.last_seen()),
        };
        main.fit_times(untimed);
        let mut copies = body.copies.clone();
        copies.iter_mut().for_each(|copy| copy.fit_times(untimed));
        Versions { main, copies }
    }

    pub fn set_versions(&mut self, versions: Versions) {
        let (item, main) = (&mut self.stored.item, &versions.main);
        if !main.title.is_empty() {
            item.title.clone_from(&main.title);
        }
        item.kind = match item.kind {
            Kind::Locus => Kind::Locus,
            _ if !main.turns.is_empty() => Kind::Conversation,
            _ if !main.text.is_empty() => Kind::Page,
            _ => Kind::Visit,
        };
        self.body.set(versions);
    }

    /// Takes in another record of the same address, with nothing dropped from either.
    pub fn absorb(&mut self, other: Self, host: &dyn Host) {
        let (mut versions, their_versions) = (self.versions(), other.versions());
        self.body.framed.absorb(other.body.framed);
        let (ours, theirs) = (&mut self.stored, other.stored);
        let is_chat = |stored: &Stored| stored.item.kind == Kind::Conversation;
        // A chat is dated by its messages, never by being opened.
        let dated = [&*ours, &theirs].into_iter();
        let dated = dated.filter(|one| is_chat(one) || !(is_chat(ours) || is_chat(&theirs)));
        let sightings = dated.flat_map(Stored::sightings).collect();
        let their_title_is_newer = match (versions.main.is_empty(), their_versions.main.is_empty())
        {
            (true, false) => true,
            (false, true) => false,
            _ => theirs.item.last_seen() > ours.item.last_seen() || ours.item.title.is_empty(),
        };
        let their_text_is_there = !their_versions.main.is_empty() || ours.item.kind == Kind::Visit;
        let their_title = their_versions.main.title.clone();
        match ours.item.kind {
            Kind::Locus => versions.absorb_note(their_versions),
            _ => versions.absorb(their_versions),
        }
        if their_title_is_newer && versions.main.text.is_empty() && !their_title.is_empty() {
            versions.main.title = their_title;
        }

        if ours.item.kind == Kind::Visit && ours.touched_at == 0 && !ours.item.imported {
            // The history files every visit somewhere, which is nobody's choice.
            ours.item.places.clear();
            ours.offered_projects.clear();
            ours.item.url.clone_from(&theirs.item.url);
            ours.item.site.clone_from(&theirs.item.site);
        }
        if ours.key == theirs.key {
            ours.prefer_secure(&theirs.item.url);
        }
        theirs.aliases.iter().for_each(|alias| ours.add_alias(alias.clone()));
        ours.absorb_labels(&theirs);
        ours.set_sightings(sightings, host);
        let has_dates =
            [&*ours, &theirs].map(|it| is_chat(it) && !it.item.notices.contains(&Notice::Undated));
        let is_mended = !theirs.is_damaged() && their_text_is_there;
        let is_damaged = ours.is_damaged() && !is_mended;
        let item = &mut ours.item;
        item.notices.extend(theirs.item.notices);
        item.notices.retain(|notice| match notice {
            Notice::Undated => has_dates == [false; 2],
            Notice::LayoutNotRecognised => versions.main.turns.is_empty(),
            Notice::Damaged => is_damaged,
            _ => true,
        });
        item.notices.sort_unstable();
        item.notices.dedup();
        item.visits = item.visits.max(theirs.item.visits);
        item.imported |= theirs.item.imported;
        item.source = item.source.take().or(theirs.item.source);
        ours.kept |= theirs.kept;
        ours.untimed_turns = ours.untimed_turns.or(theirs.untimed_turns);
        ours.private = ours.private.or(theirs.private);
        ours.wanted_at = ours.wanted_at.max(theirs.wanted_at);
        ours.touched_at = ours.touched_at.max(theirs.touched_at);
        ours.taken = joined(ours.taken.iter().copied().chain(theirs.taken));
        if let Some((own, other)) = ours.trashed.as_mut().zip(theirs.trashed) {
            (own.at, own.reason) = (own.at.max(other.at), own.reason.max(other.reason));
        }
        for spelling in theirs.spellings {
            match ours.spellings.iter_mut().find(|own| own.hash == spelling.hash) {
                Some(own) => own.absorb(spelling),
                None => ours.spellings.push(spelling),
            }
        }
        self.set_versions(versions);
    }

    /// Whether taking in `other` would add no words.
    pub fn has_text_of(&self, other: &Self, host: &dyn Host) -> bool {
        let mut both = self.clone();
        both.absorb(other.clone(), host);
        both.body.has_words_of(&self.body)
    }

    /// What is left after `cut`, if anything, and the turns that it took.
    pub fn without(&self, cut: &Cut, host: &dyn Host) -> (Option<Self>, Vec<Turn>) {
        let mut left = self.clone();
        let (versions, turns) = match cut {
            Cut::Whole => return (None, Vec::new()),
            Cut::Text => (Versions::default(), Vec::new()),
            Cut::Framed(frames) => {
                let mut versions = self.versions();
                versions.remove_framed(&self.body.framed, frames);
                (versions, Vec::new())
            }
            Cut::Turns(withheld) => {
                let mut versions = self.versions();
                if !versions.remove_withheld(withheld, self.stored.item.imported) {
                    return (Some(left), Vec::new());
                }
                let Some(first) = versions.main.turns.first() else { return (None, Vec::new()) };
                if withheld.title {
                    versions.main.title =
                        first.text.lines().flat_map(str::chars).take(80).collect();
                }
                (versions, Vec::new())
            }
            Cut::Browsed(spans) | Cut::Dated(spans) => {
                let is_gone = |time: &Time| spans.iter().any(|span| span.contains(*time));
                let imports_too = matches!(cut, Cut::Dated(_));
                let all = self.stored.sightings();
                let mut times = Vec::from_iter(all.iter().copied().filter(|time| !is_gone(time)));
                let mut versions = self.versions();
                let turns = versions.remove(spans, &times, imports_too);
                if times == all && versions == self.versions() {
                    return (Some(left), turns);
                }
                times.retain(|&time| turns.iter().all(|turn| turn.time != Some(time)));
                if times.is_empty() {
                    times.extend(Some(versions.main.time()).filter(|&time| time > 0));
                }
                if times.is_empty() && self.stored.item.imported && !imports_too {
                    times.push(self.stored.item.first_seen);
                }
                let is_emptied_chat = versions.main.is_empty() && !self.body.turns.is_empty();
                let Some(&latest) = times.last().filter(|_| !is_emptied_chat) else {
                    return (None, turns);
                };
                let spellings = left.stored.spellings.iter_mut();
                spellings.filter(|it| is_gone(&it.visited)).for_each(|it| it.visited = latest);
                left.stored.item.visits = left.stored.item.visits.saturating_sub(1).max(1);
                left.stored.set_sightings(times, host);
                (versions, turns)
            }
        };
        if versions.main.is_empty() {
            left.stored.item.notices.clear();
        }
        left.set_versions(versions);
        (Some(left), turns)
    }
}
