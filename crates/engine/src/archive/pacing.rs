//! Lets searches go ahead of bulk and background work.

use std::cell::{Cell, RefCell};

use futures::channel::oneshot;
use futures::future::select;
use retrace_protocol::Time;

use super::Archive;

/// The longest that bulk work computes without a break.
const SLICE: Time = 3;
/// A search that takes longer is waiting for a model, and must not hold up the wiping of text.
const RIGHT_OF_WAY: Time = 700;
/// For this long after a keystroke, the next is too far off to meet a commit.
const JUST_TYPED: Time = 20;
/// After this long, the next keystroke is no likelier now than later.
const BETWEEN_KEYS: Time = 250;
/// For this long after a keystroke, more are expected.
const TYPING: Time = 3_000;
/// A search's reads wait for a commit, while each commit has a fixed cost.
const ITEMS_A_COMMIT: usize = 2_000;
const ITEMS_A_COMMIT_WHILE_TYPING: usize = 200;

#[derive(Default)]
pub struct Pacing {
    slice_began: Cell<Time>,
    searched_at: Cell<Time>,
    /// When the latest keystroke began, or ended if it has.
    typed_at: Cell<Time>,
    searches: Cell<u32>,
    keystrokes: Cell<u32>,
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
}

impl Pacing {
    fn next_keystroke_end(&self) -> oneshot::Receiver<()> {
        let (ended, end) = oneshot::channel();
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|other| !other.is_canceled());
        waiting.push(ended);
        end
    }
}

/// Held for as long as one search runs.
pub struct Searching<'a> {
    archive: &'a Archive,
    is_keystroke: bool,
}

impl Drop for Searching<'_> {
    fn drop(&mut self) {
        let pacing = &self.archive.pacing;
        pacing.searches.update(|count| count - 1);
        if self.is_keystroke {
            pacing.keystrokes.update(|count| count - 1);
            pacing.typed_at.set(self.archive.now());
            // Even if others are running, so that constant typing cannot stop the work.
            pacing.waiting.take();
        }
    }
}

impl Archive {
    /// Bulk work waits for a keystroke, which must therefore wait for no writer and no model.
    pub fn begin_search(&self, is_keystroke: bool) -> Searching<'_> {
        let pacing = &self.pacing;
        pacing.searches.update(|count| count + 1);
        pacing.searched_at.set(self.now());
        if is_keystroke {
            pacing.keystrokes.update(|count| count + 1);
            pacing.typed_at.set(self.now());
        }
        Searching { archive: self, is_keystroke }
    }

    /// A search awaits several times, and must not queue behind background work at each.
    pub fn is_searching(&self) -> bool {
        self.pacing.searches.get() > 0 && self.since(&self.pacing.searched_at) < RIGHT_OF_WAY
    }

    /// How many items bulk work should put in its next commit.
    pub fn items_a_commit(&self) -> usize {
        let is_typing = self.since(&self.pacing.typed_at) < TYPING;
        if is_typing { ITEMS_A_COMMIT_WHILE_TYPING } else { ITEMS_A_COMMIT }
    }

    /// Bulk work calls this between items. It costs nothing until the slice is used up.
    pub async fn give_way(&self) {
        let pacing = &self.pacing;
        if self.since(&pacing.slice_began) < SLICE {
            return;
        }
        self.host.yield_now().await;
        if pacing.keystrokes.get() > 0 {
            let _dropped_at_the_end = pacing.next_keystroke_end().await;
        }
        pacing.slice_began.set(self.now());
    }

    /// For a step that cannot give way midway, which then runs just after a keystroke.
    pub async fn wait_for_gap_in_typing(&self) {
        let (pacing, since) = (&self.pacing, self.since(&self.pacing.typed_at));
        if pacing.keystrokes.get() > 0 || (JUST_TYPED..BETWEEN_KEYS).contains(&since) {
            let pause = self.host.sleep((BETWEEN_KEYS - since).max(0));
            select(pacing.next_keystroke_end(), pause).await;
            // The keystroke's reply leaves first.
            self.host.yield_now().await;
        }
    }

    /// The clock may have been set back.
    fn since(&self, time: &Cell<Time>) -> Time {
        (self.now() - time.get()).abs()
    }
}
