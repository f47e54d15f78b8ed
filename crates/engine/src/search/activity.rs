//! Whether a search is under way. It awaits several times, and must not queue behind upkeep at each.

use std::cell::Cell;

use retrace_protocol::Time;

/// A search that takes longer is waiting for a model, and must not hold up the wiping of text.
const RIGHT_OF_WAY: Time = 700;

#[derive(Default)]
pub struct Activity {
    running: Cell<u32>,
    latest_began_at: Cell<Time>,
}

/// Held for as long as one search runs.
pub struct Running<'a>(&'a Activity);

impl Activity {
    pub fn begin(&self, now: Time) -> Running<'_> {
        self.running.update(|count| count + 1);
        self.latest_began_at.set(now);
        Running(self)
    }

    pub fn is_busy(&self, now: Time) -> bool {
        self.running.get() > 0 && now - self.latest_began_at.get() < RIGHT_OF_WAY
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.running.update(|count| count - 1);
    }
}
