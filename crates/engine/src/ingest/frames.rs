//! A frame has an address of its own, so a rule for that address, or forgetting it, keeps its text
//! out of any page.

use retrace_core::exclusion::Span;
use retrace_core::page_text::{BREAK, paragraphs, words};
use retrace_core::privacy::{governing_rule, mask_secrets};
use retrace_core::urls::{self, Address};
use retrace_core::versions::FrameCut;
use retrace_protocol::Time;
use retrace_protocol::paragraph::FramedText;
use retrace_protocol::privacy::{Rule, RuleLevel};
use rustc_hash::FxHashSet;

use super::{Incoming, Origin};
use crate::archive::{Cut, Record, Workset};

fn is_ruled_out(rules: &[Rule], url: &str) -> bool {
    governing_rule(rules, url).is_some_and(|rule| rule.level != RuleLevel::Allow)
}

impl Incoming {
    /// Whose tombstones are needed to judge it.
    pub(super) fn frame_keys(&self) -> impl Iterator<Item = String> {
        let shown =
            self.frames.iter().flat_map(|frame| urls::identify(&frame.url)).map(|it| it.key);
        shown.chain(self.from_backup.iter().flat_map(|from| from.more.framed.keys().cloned()))
    }

    /// Leaves out the frames that must stay out, and notes which paragraphs the others showed.
    pub(super) fn sift_frames(
        &mut self,
        page: &Address,
        origin: Origin,
        rules: &[Rule],
        workset: &mut Workset,
    ) {
        let (mut shut, mut open) = (Vec::new(), Vec::new());
        let Origin::Page { opened_at, manual } = origin else { return };
        for FramedText { url, start, end } in std::mem::take(&mut self.frames) {
            let places = start as usize..end as usize;
            // On another site, a rule for it would not look here.
            match urls::identify(&url).ok().filter(|frame| frame.site == page.site) {
                _ if is_ruled_out(rules, &url) => shut.push(places),
                Some(frame) if frame.key == page.key => {}
                Some(frame)
                    if manual || !workset.tombstone(&frame.key).covers(Span::at(opened_at)) =>
                {
                    open.push((frame.key, places))
                }
                _ => shut.push(places),
            }
        }
        let Some(text) = self.item.text.as_mut().filter(|_| shut.len() + open.len() > 0) else {
            return;
        };
        let all = || paragraphs(text).enumerate();
        let stays = |at: usize| !shut.iter().any(|places| places.contains(&at));
        let own = all()
            .filter(|it| stays(it.0) && !open.iter().any(|(_, places)| places.contains(&it.0)));
        let own = FxHashSet::from_iter(own.map(|it| words(it.1)));
        for (at, paragraph) in all().filter(|it| stays(it.0) && !own.contains(words(it.1))) {
            for (key, _) in open.iter().filter(|(_, places)| places.contains(&at)) {
                self.framed.note(key, &mask_secrets(paragraph));
            }
        }
        *text = Vec::from_iter(all().filter(|it| stays(it.0)).map(|it| it.1)).join(BREAK);
        let arrivals = std::mem::take(&mut self.arrivals).into_iter().enumerate();
        self.arrivals = arrivals.filter(|it| stays(it.0)).map(|it| it.1).collect();
    }
}

/// What must stay out of a backup's record. If the person has `asked_for` it, only rules count.
pub(super) fn cut_for(
    record: &Record,
    asked_for: bool,
    rules: &[Rule],
    workset: &mut Workset,
) -> Option<Cut> {
    let until = |key: &String| match workset.tombstone(key) {
        _ if is_ruled_out(rules, key) => Some((key.clone(), Time::MAX)),
        it if it.is_whole() && !asked_for && it.at > record.stored.wanted_at => {
            Some((key.clone(), it.spans[0].until))
        }
        _ => None,
    };
    let cuts: Vec<FrameCut> = record.body.framed.keys().filter_map(until).collect();
    (!cuts.is_empty()).then_some(Cut::Framed(cuts))
}
