//! Lets a keystroke's search go ahead of bulk work.

use std::cell::{Cell, RefCell};

use futures::channel::oneshot;
use retrace_protocol::Time;

use super::Archive;

/// The longest that bulk work computes without a break.
const SLICE: Time = 3;
/// For this long after a keystroke, more are expected.
const TYPING: Time = 3_000;
/// A search's reads wait for a commit, while each commit has a fixed cost.
const ITEMS_A_COMMIT: usize = 2_000;
const ITEMS_A_COMMIT_WHILE_TYPING: usize = 200;

#[derive(Default)]
pub struct Pacing {
    slice_began: Cell<Time>,
    typed_at: Cell<Time>,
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
        self.pacing.typed_at.set(self.now());
        self.pacing.keystrokes.update(|count| count + 1);
        Keystroke(&self.pacing)
    }

    /// How many items bulk work should put in its next commit.
    pub fn items_a_commit(&self) -> usize {
        let is_typing = (self.now() - self.pacing.typed_at.get()).abs() < TYPING;
        if is_typing { ITEMS_A_COMMIT_WHILE_TYPING } else { ITEMS_A_COMMIT }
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
