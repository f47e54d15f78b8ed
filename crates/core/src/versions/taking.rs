//! Takes new text into an item's versions.

use retrace_protocol::paragraph::{Owner, Shape};
use retrace_protocol::{MAX_TEXT_CHARS, Turn};
use rustc_hash::FxHashSet;

use super::{MAX_COPIES, PageReading, Read, Version, Versions};
use crate::page_text;
use crate::transcript::{self, Finder, retains};

/// A page that shrinks to under this and under half its length is taken for a wall or a notice.
const WALL_BYTES: usize = 3_000;
/// Text that is replaced on purpose is kept only if this much of it, and a third, would be lost.
const MUCH_BYTES: usize = 400;

impl Version {
    fn is_wall_for(&self, other: &Self) -> bool {
        let is_short = self.main_bytes() < WALL_BYTES && self.main_bytes() * 2 < other.main_bytes();
        // A thread or a video is short beside the same page read with all that surrounds it.
        is_short && (other.has_owners() || !self.has_owners())
    }

    /// Whether it is what this visit showed while an app had yet to draw its thread or video.
    fn is_splash(&self, page: &PageReading) -> bool {
        self.turns.is_empty()
            && self.main_bytes() < WALL_BYTES
            && !self.has_owners()
            && self.read.iter().all(|read| read.0 >= page.opened_at)
    }

    /// The dated copy that is due, if `merged` lacks something of this version.
    fn left_behind_by(&self, merged: &Self, page: &PageReading) -> Option<Self> {
        let kept = FxHashSet::from_iter(merged.parts());
        let is_earlier = |at: usize| self.read[at].0 < page.opened_at;
        let main = page_text::paragraphs(page_text::split(&self.text).0).enumerate();
        let mut is_due = false;
        for (at, lost) in main.filter(|(_, it)| !kept.contains(page_text::words(it))) {
            let form = page_text::form(lost);
            match (form.owner, form.shape) {
                (_, Some(Shape::Byline { .. })) => {}
                // A transcript in another language has taken its place.
                (Some(Owner::Moment { .. }), None) => return Some(self.clone()),
                _ => is_due |= is_earlier(at),
            }
        }
        is_due.then(|| self.only(is_earlier))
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
        if page_text::has_owners(page.text) {
            for splash in self.all_mut().filter(|it| it.is_splash(page)) {
                *splash =
                    Version { title: std::mem::take(&mut splash.title), ..Version::default() };
            }
        }
        let mut likeliest = Vec::from_iter(self.all_mut().enumerate());
        likeliest.retain(|(_, it)| !it.text.is_empty());
        // The one that this visit last wrote to, and otherwise the main text before any copy.
        likeliest.sort_by_key(|(_, it)| std::cmp::Reverse(it.time().max(page.opened_at - 1)));
        let extension = likeliest.into_iter().find_map(|(at, version)| {
            let merged = version.extended(page)?;
            Some((at, std::mem::take(version), merged))
        });
        let Some((at, old, merged)) = extension else {
            let blank = Version { title: self.main.title.clone(), ..Version::default() };
            return blank.extended(page).is_some_and(|version| self.offer(version));
        };
        self.copies.extend(old.left_behind_by(&merged, page));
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

    /// Takes a saved copy of the page, or a bookmark's note. It never takes the place of what was
    /// read there, nor of imported text that is far longer.
    pub fn take_imported(&mut self, new: Version) {
        let was_read = !self.main.turns.is_empty() || self.main.time() > 0;
        let is_a_copy = self.copies.iter().any(|copy| copy.text == new.text);
        if was_read || is_a_copy || new.is_wall_for(&self.main) {
            self.copies.push(new);
            self.settle();
        } else {
            self.supersede(new);
        }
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
            self.copies.extend((!retains(&said, &page_text::plain(&old.text))).then_some(old));
        }
        self.main = Version { title, text: String::new(), turns: merged, read };
        self.settle();
    }

    /// Like [`Self::absorb`], for a person's own writing: the later edit leads, however short, and
    /// the other is kept, however slightly it differs.
    pub fn absorb_note(&mut self, Self { main: mut theirs, copies }: Self) {
        if self.main.is_empty() || theirs.time() > self.main.time() {
            std::mem::swap(&mut self.main, &mut theirs);
        }
        let mut others = [std::mem::take(&mut self.copies), copies, vec![theirs]].concat();
        others.sort_by_key(|other| std::cmp::Reverse(other.time()));
        for other in others.into_iter().filter(|other| !other.is_empty()) {
            let has_it = |kept: &&mut Version| kept.title == other.title && kept.holds(&other);
            let holder = self.all_mut().find(has_it);
            match holder {
                Some(kept) => kept.take_times(&other),
                None => self.copies.push(other),
            }
        }
        self.copies.truncate(MAX_COPIES);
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
