//! Random lives of one archive, against a plain model of its two promises: nothing kept is lost,
//! and nothing excluded is kept. Every piece of text is a word that no other piece holds.

mod device;
mod life;
mod model;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use self::life::{CHATS, Life, PAGES, Step};

const LIVES: u32 = 1_000;

fn step() -> impl Strategy<Value = Step> {
    let (page, chat, either) = (0..PAGES, PAGES..PAGES + CHATS, 0..PAGES + CHATS);
    prop_oneof![
        8 => (page.clone(), any::<bool>()).prop_map(|(at, rewritten)| Step::Load { at, rewritten }),
        3 => page.prop_map(Step::Grow),
        6 => chat.clone().prop_map(Step::Write),
        2 => chat.clone().prop_map(Step::Reopen),
        2 => chat.prop_map(Step::Import),
        1 => either.clone().prop_map(Step::SaveNow),
        2 => Just(Step::Visit),
        1 => Just(Step::CopyHistory),
        4 => Just(Step::PauseOrResume),
        2 => (either.clone(), any::<bool>()).prop_map(|(at, undone)| Step::Forget { at, undone }),
        2 => (1..8usize).prop_map(Step::ForgetLatest),
        2 => any::<bool>().prop_map(|purge| Step::BlockOrUnblock { purge }),
        2 => (1..8usize).prop_map(Step::DeleteLatestHistory),
        1 => Just(Step::ClearHistory),
        2 => either.clone().prop_map(Step::TagOrUntag),
        1 => either.prop_map(Step::Move),
        1 => Just(Step::DeleteProject),
        1 => Just(Step::AgeLimit),
        1 => Just(Step::Months),
        1 => Just(Step::RestoreTrash),
        1 => Just(Step::EmptyTrash),
        2 => Just(Step::BackUp),
        2 => Just(Step::Restore),
        1 => Just(Step::Reinstall),
        1 => Just(Step::Restart),
    ]
}

fn live_many(seed: u64) {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::with_cases(LIVES)
    };
    let outcome = TestRunner::new(config).run(&vec(step(), 1..24), |steps| {
        let mut life = Life::new();
        for step in steps {
            life.take(step);
            if step.may_remove_or_return() {
                life.check();
            }
        }
        life.check_to_the_last_byte();
        Ok(())
    });
    outcome.unwrap();
}

// Two, so that they run side by side.
#[test]
fn a_thousand_lives_keep_both_promises() {
    live_many(1);
}

#[test]
fn another_thousand_lives_keep_both_promises() {
    live_many(3);
}
