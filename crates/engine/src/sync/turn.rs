//! The turn to use sync's place.

use std::cell::RefCell;
use std::future::poll_fn;
use std::task::Waker;

use futures::FutureExt;
use futures::lock::{Mutex, MutexGuard};

#[derive(Default)]
pub struct Turn {
    lock: Mutex<()>,
    waiting: RefCell<Vec<Waker>>,
}

impl Turn {
    pub fn is_taken(&self) -> bool {
        self.lock.try_lock().is_none()
    }

    pub async fn take(&self) -> MutexGuard<'_, ()> {
        let mut taking = self.lock.lock();
        poll_fn(|context| {
            let taken = taking.poll_unpin(context);
            self.waiting.borrow_mut().extend(taken.is_pending().then(|| context.waker().clone()));
            taken
        })
        .await
    }

    /// Being woken renews a request's deadline, which a large first sync would otherwise outlast.
    pub fn note_progress(&self) {
        self.waiting.take().into_iter().for_each(Waker::wake);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use futures::executor::{LocalPool, block_on};
    use futures::task::LocalSpawnExt;

    use super::*;

    #[test]
    fn whoever_waits_is_woken_by_each_step_of_the_holder_and_by_nothing_else() {
        let (turn, polls) = (Rc::new(Turn::default()), Rc::new(Cell::new(0)));
        let (held, mut pool) = (block_on(turn.take()), LocalPool::new());
        let (shared, counted) = (turn.clone(), polls.clone());
        let mut waiting = Box::pin(async move { drop(shared.take().await) });
        let watched = poll_fn(move |context| {
            counted.update(|count| count + 1);
            waiting.poll_unpin(context)
        });
        pool.spawner().spawn_local(watched).unwrap();
        for expected in 1..=3 {
            pool.run_until_stalled();
            pool.run_until_stalled();
            assert_eq!(polls.get(), expected);
            turn.note_progress();
        }
        drop(held);
        pool.run();
        assert!(!turn.is_taken());
    }
}
