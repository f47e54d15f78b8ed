//! What an item remembers of the browser's history: its addresses there, and their loads.

use retrace_core::exclusion::Span;
use retrace_core::history::{REACH, Reading, Recorded};
use retrace_core::urls;
use retrace_protocol::history::AddressVisits;
use retrace_protocol::{Kind, Time};

use super::{Spelling, Stored};

const MAX_SPELLINGS: usize = 16;
/// Before the latest this many, a reading is kept only as long as one of its sightings is.
const EXACT_READINGS: usize = 48;

impl Stored {
    /// When the person last did what may have brought it back from the Trash or from Forget.
    fn handled_at(&self) -> Option<Time> {
        Some(self.wanted_at.max(self.touched_at)).filter(|&time| time > 0)
    }

    /// Its visits may have been deleted while it was away, and that deletion has been overruled.
    pub fn is_outdated(&self, spelling: &Spelling) -> bool {
        spelling.url.is_some() && spelling.checked < self.handled_at()
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.spellings.iter().flat_map(|spelling| &spelling.readings)
    }

    /// Notes a capture at `now`, from a tab that came to `url` at `opened_at`.
    pub fn note_capture(&mut self, url: &str, opened_at: Time, now: Time) {
        let span = Span { from: opened_at, until: now.max(opened_at) };
        self.note_readings(url, &[Reading { span, recorded: Recorded::Unasked }], now);
    }

    /// Notes loads that the history reports, and counts those that were not known. `are_its_own` is
    /// false if they are the loads of an address that was then rewritten to `url`.
    pub fn note_loads(&mut self, url: &str, times: &[Time], are_its_own: bool, now: Time) -> u32 {
        let is_new = |time: &&Time| !self.readings().any(|reading| reading.began_with(**time));
        let new = times.iter().filter(is_new).count();
        let reading = |&time: &Time| Reading {
            span: Span::at(time),
            recorded: if are_its_own { Recorded::At(time) } else { Recorded::Unasked },
        };
        self.note_readings(url, &Vec::from_iter(times.iter().map(reading)), now);
        new as u32
    }

    fn note_readings(&mut self, url: &str, new: &[Reading], now: Time) {
        let (hash, sightings) = (Spelling::hash_of(url), self.sightings());
        let mut spelling = match self.spellings.iter().position(|known| known.hash == hash) {
            Some(at) => self.spellings.remove(at),
            None => Spelling {
                url: urls::is_safe_to_keep(url).then(|| url.to_owned()),
                hash,
                visited: 0,
                readings: Vec::new(),
                checked: self.handled_at(),
            },
        };
        spelling.visited = new.iter().map(|it| it.span.from).fold(spelling.visited, Time::max);
        let readings = &mut spelling.readings;
        readings.extend(new);
        readings.sort_by_key(|reading| reading.span.from);
        readings.dedup_by(|later, known| {
            let is_same = later.span.from == known.span.from;
            if is_same {
                known.span.until = known.span.until.max(later.span.until);
                known.recorded = later.visit().map_or(known.recorded, Recorded::At);
            }
            is_same
        });
        let exact =
            readings.len().checked_sub(EXACT_READINGS).map_or(0, |at| readings[at].span.from);
        readings.retain(|Reading { span, .. }| {
            now - span.until < REACH
                && (span.from >= exact || sightings.iter().any(|&time| span.contains(time)))
        });
        self.spellings.push(spelling);
        self.spellings.sort_by_key(|it| (std::cmp::Reverse(it.visited), it.hash));
        self.spellings.truncate(MAX_SPELLINGS);
    }

    /// Ties readings to the visits that were `found` at `at`. Only a deletion unties one.
    pub fn confirm(&mut self, found: &[AddressVisits], at: Time) {
        let (handled_at, mut guessed) = (self.handled_at(), self.sightings_to_guess_at(at));
        for spelling in &mut self.spellings {
            let Some(times) = spelling.times_in(found) else { continue };
            let is_outdated = std::mem::replace(&mut spelling.checked, handled_at) < handled_at;
            for reading in spelling.readings.iter_mut().filter(|it| it.span.from <= at) {
                let visit = match reading.recorded {
                    Recorded::Unasked => reading.visit_among(times),
                    Recorded::At(visit) if is_outdated && !times.contains(&visit) => None,
                    Recorded::Lost if is_outdated => None,
                    Recorded::At(_) | Recorded::No | Recorded::Lost => continue,
                };
                reading.recorded = visit.map_or(Recorded::No, Recorded::At);
            }
            guessed.retain(|&sighting| {
                let reading = Reading::guess(sighting, times);
                spelling.readings.extend(reading);
                reading.is_none()
            });
        }
    }

    /// An item from before readings were kept has only its sightings.
    pub fn sightings_to_guess_at(&self, now: Time) -> Vec<Time> {
        let unread = match self.untimed_turns {
            Some(days) => {
                Some(days).filter(|_| self.readings().all(|it| it.span.from > days.until))
            }
            None if self.is_long_chat() || self.readings().next().is_some() => None,
            None => Some(Span { from: 0, until: Time::MAX }),
        };
        let is_open =
            |&time: &Time| unread.is_some_and(|it| it.contains(time)) && now - time < REACH;
        self.sightings().into_iter().filter(is_open).collect()
    }

    /// Whether it is a chat that was written in on several days.
    pub fn is_long_chat(&self) -> bool {
        self.item.kind == Kind::Conversation && self.item.seen.len() > 1
    }

    /// All of [`Self::untimed_turns`], if `spans` cover some of its sightings and not the others.
    pub fn untimed_days_split_by(&self, spans: &[Span]) -> Option<Span> {
        let days = self.untimed_turns?;
        let sightings = self.sightings().into_iter().filter(|&time| days.contains(time));
        let (gone, left): (Vec<_>, Vec<_>) =
            sightings.partition(|&time| spans.iter().any(|span| span.contains(time)));
        (!gone.is_empty() && !left.is_empty()).then_some(days)
    }
}
