//! Takes new text into an item's versions.

use retrace_protocol::{MAX_TEXT_CHARS, Time, Turn};
use rustc_hash::FxHashSet;

use super::{Read, Version, Versions};
use crate::paragraphs::{self, Context, Pick};
use crate::transcript::{self, Finder, retains};

/// A page that shrinks to under this and under half its length is taken for a wall or a notice.
const WALL_BYTES: usize = 3_000;
/// Text that is replaced on purpose is kept only if this much of it, and a third, would be lost.
const MUCH_BYTES: usize = 400;

/// What a tab showed at one moment.
pub struct PageReading<'a> {
    pub title: &'a str,
    pub text: &'a str,
    /// See [`Context::rewritten`].
    pub rewritten: &'a [&'a str],
    pub opened_at: Time,
    pub now: Time,
}

impl Version {
    fn is_wall_for(&self, other: &Self) -> bool {
        self.bytes() < WALL_BYTES && self.bytes() * 2 < other.bytes()
    }

    /// This version with `page` merged in, unless that is another version of the page.
    fn extended(&self, page: &PageReading) -> Option<Self> {
        if self.text.is_empty() {
            return None;
        }
        let (stored, shown) = (self.parts(), Vec::from_iter(page.text.split("\n\n")));
        let same_visit = self.time() >= page.opened_at;
        let context = Context { same_visit, rewritten: page.rewritten };
        let picks = paragraphs::merge(&stored, &shown, context)?;
        let in_view = FxHashSet::from_iter(shown.iter().copied());
        let part = |pick: &Pick| match *pick {
            // Once a visit, so that a page which has not changed is not written again.
            Pick::Stored(at)
                if self.read[at].1 < page.opened_at && in_view.contains(stored[at]) =>
            {
                (stored[at], Read(self.read[at].0, page.now))
            }
            Pick::Stored(at) => (stored[at], self.read[at]),
            Pick::Shown(at) => (shown[at], Read::at(page.now)),
        };
        let (parts, read): (Vec<&str>, _) = picks.iter().map(part).unzip();
        let text = parts.join("\n\n");
        let shows_most = page.text.len() * 2 >= text.len();
        let title = if shows_most && !page.title.is_empty() { page.title } else { &self.title };
        let mut merged = Self { title: title.to_owned(), text, turns: Vec::new(), read };
        merged.fit_times(Read::at(page.now));
        (merged.text.chars().nth(MAX_TEXT_CHARS).is_none()).then_some(merged)
    }

    /// The turns that `merged` no longer has, in any wording.
    fn turns_missing_from(&self, merged: &[Turn]) -> Self {
        let finder = Finder::new(merged);
        let is_missing = |at: usize| {
            let turn = &self.turns[at];
            let holds = |other: &Turn| other.role == turn.role && retains(&other.text, &turn.text);
            let found = finder.same_turn(turn, false).map(|at| &merged[at]);
            !found.is_some_and(holds) && !merged.get(at).is_some_and(holds)
        };
        let missing = Vec::from_iter((0..self.turns.len()).map(is_missing));
        self.only(|at| missing[at])
    }
}

impl Versions {
    /// Says whether what the page showed is now the main text.
    pub fn take_page(&mut self, page: &PageReading) -> bool {
        let mut likeliest = Vec::from_iter(self.all_mut().enumerate());
        // The one that this visit last wrote to, and otherwise the main text before any copy.
        likeliest.sort_by_key(|(_, it)| std::cmp::Reverse(it.time().max(page.opened_at - 1)));
        let extension = likeliest.into_iter().find_map(|(at, version)| {
            let merged = version.extended(page)?;
            Some((at, std::mem::take(version), merged))
        });
        let Some((at, old, merged)) = extension else {
            let title = if page.title.is_empty() { &self.main.title } else { page.title };
            return self.offer(Version::new(title, page.text.into(), vec![], Read::at(page.now)));
        };
        let kept = FxHashSet::from_iter(merged.parts());
        let is_earlier = |at: usize| old.read[at].0 < page.opened_at;
        if (old.parts().iter().enumerate()).any(|(at, it)| is_earlier(at) && !kept.contains(it)) {
            self.copies.push(old.only(is_earlier));
        }
        if at > 0 {
            return self.offer(merged);
        }
        self.main = merged;
        self.settle();
        true
    }

    /// Makes the newest reading of a page its main text, unless it is only a wall.
    fn offer(&mut self, mut version: Version) -> bool {
        let leads = self.main.is_empty()
            || (self.main.turns.is_empty() && !version.is_wall_for(&self.main));
        if leads {
            std::mem::swap(&mut self.main, &mut version);
        }
        self.copies.push(version);
        self.settle();
        leads
    }

    /// Makes `new` the main text, as a program asked. The old stays if `new` lacks much of it.
    pub fn replace(&mut self, mut new: Version) {
        new.take_times(&self.main);
        let kept = FxHashSet::from_iter(new.parts());
        let lacked = self.main.parts().into_iter().filter(|part| !kept.contains(part));
        let lost: usize = lacked.map(str::len).sum();
        let old = std::mem::replace(&mut self.main, new);
        if lost >= MUCH_BYTES && lost * 3 >= old.bytes() {
            self.copies.push(old);
        }
        self.settle();
    }

    /// Makes `new` the main text, and keeps whatever it lacks.
    pub fn supersede(&mut self, new: Version) {
        self.copies.push(std::mem::replace(&mut self.main, new));
        self.settle();
    }

    /// Makes `merged`, which was made from the main turns and `incoming`, the main turns. What it
    /// lacks of the old becomes a copy.
    pub fn take_turns(&mut self, merged: Vec<Turn>, incoming: &Version) {
        let old = std::mem::take(&mut self.main);
        let sources = [&old, incoming].map(|source| (Finder::new(&source.turns), source));
        let first_read = |turn: &Turn| {
            let found = sources.iter().filter_map(|(finder, source)| {
                // A second "yes" with an id of its own is a new turn; an export has other ids.
                let is_imported = |&at: &usize| source.read[at].is_imported();
                let exported = || finder.same_turn(turn, false).filter(is_imported);
                Some(source.read[finder.same_turn(turn, true).or_else(exported)?])
            });
            found.map(|read| read.0).min().unwrap_or(incoming.time())
        };
        let read = merged.iter().map(|turn| Read::at(first_read(turn))).collect();
        let title = old.title.clone();
        if old.text.is_empty() {
            self.copies.push(old.turns_missing_from(&merged));
        } else {
            // It was kept as a page while its layout was not recognised.
            let said = Vec::from_iter(merged.iter().map(|turn| turn.text.as_str())).join("\n");
            self.copies.extend((!retains(&said, &old.text)).then_some(old));
        }
        self.main = Version { title, text: String::new(), turns: merged, read };
        self.settle();
    }

    /// Like [`Self::absorb`], for text that is never a wall: the later edit leads, however short.
    pub fn absorb_note(&mut self, Self { main: mut theirs, copies }: Self) {
        if self.main.is_empty() || theirs.time() > self.main.time() {
            std::mem::swap(&mut self.main, &mut theirs);
        }
        self.copies.extend(copies.into_iter().chain([theirs]));
        self.settle();
    }

    /// Takes in another record of the same item, with nothing dropped from either.
    pub fn absorb(&mut self, Self { main: theirs, copies }: Self) {
        self.copies.extend(copies);
        if self.main.is_empty() && !theirs.is_empty() {
            self.main = theirs;
        } else if !theirs.turns.is_empty() {
            let mut merged = match self.main.turns.is_empty() {
                true => theirs.turns.clone(),
                false => transcript::fuller(&self.main.turns, &theirs.turns),
            };
            transcript::cut_to_fit(&mut merged, MAX_TEXT_CHARS);
            self.copies.push(theirs.turns_missing_from(&merged));
            self.take_turns(merged, &theirs);
        } else if theirs.time() > self.main.time() {
            self.offer(theirs);
        } else if self.main.turns.is_empty() && self.main.is_wall_for(&theirs) {
            self.supersede(theirs);
        } else {
            self.copies.push(theirs);
        }
        self.settle();
    }
}
