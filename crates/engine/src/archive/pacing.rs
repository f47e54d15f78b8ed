//! Lets a keystroke's search go ahead of bulk work.

use std::cell::{Cell, RefCell};

use futures::channel::oneshot;
use retrace_protocol::Time;

use super::Archive;

/// The longest that bulk work computes without a break.
const SLICE: Time = 3;

#[derive(Default)]
pub struct Pacing {
    slice_began: Cell<Time>,
    keystrokes: Cell<u32>,
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
}

/// While one is held, bulk work waits. Its holder must not wait for the writer or for a model.
pub struct Keystroke<'a>(&'a Pacing);

impl Drop for Keystroke<'_> {
    fn drop(&mut self) {
        self.0.keystrokes.update(|count| count - 1);
        // Even if others are running, so that constant typing cannot stop the work.
        self.0.waiting.take();
    }
}

impl Archive {
    pub fn keystroke(&self) -> Keystroke<'_> {
        self.pacing.keystrokes.update(|count| count + 1);
        Keystroke(&self.pacing)
    }

    /// Bulk work calls this between items. It costs nothing until the slice is used up.
    pub async fn give_way(&self) {
        let pacing = &self.pacing;
        if (self.now() - pacing.slice_began.get()).abs() < SLICE {
            return;
        }
        self.host.yield_now().await;
        if pacing.keystrokes.get() > 0 {
            let (ended, end) = oneshot::channel();
            pacing.waiting.borrow_mut().push(ended);
            let _dropped_at_the_end = end.await;
        }
        pacing.slice_began.set(self.now());
    }
}
