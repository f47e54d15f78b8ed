//! A frame has an address of its own, so a rule for that address keeps its text out of any page.

use retrace_core::page_text::{BREAK, paragraphs};
use retrace_core::privacy::governing_rule;
use retrace_protocol::privacy::{Rule, RuleLevel};

use super::Incoming;

impl Incoming {
    pub(super) fn leave_out_ruled_frames(&mut self, rules: &[Rule]) {
        let mut frames = std::mem::take(&mut self.frames);
        frames.retain(|frame| {
            governing_rule(rules, &frame.url).is_some_and(|rule| rule.level != RuleLevel::Allow)
        });
        let Some(text) = self.item.text.as_mut().filter(|_| !frames.is_empty()) else { return };
        let stays = |at: u32| !frames.iter().any(|frame| (frame.start..frame.end).contains(&at));
        let kept = (0..).zip(paragraphs(text)).filter(|it| stays(it.0)).map(|it| it.1);
        *text = Vec::from_iter(kept).join(BREAK);
        let arrivals = (0..).zip(std::mem::take(&mut self.arrivals));
        self.arrivals = arrivals.filter(|it| stays(it.0)).map(|it| it.1).collect();
    }
}
