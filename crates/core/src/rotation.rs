//! Chooses which scheduled backups to keep: generations by age, and those from before a loss.

use retrace_protocol::rotation::WrittenBackup;
use retrace_protocol::{DAY, Time};

const LATEST: usize = 3;
/// A period's length, and how many of the latest periods keep their first backup. Only periods
/// that have a backup count, so months with the computer off cost no generation.
const GENERATIONS: [(Time, usize); 3] = [(DAY, 3), (7 * DAY, 4), (30 * DAY, 6)];
/// Bare visits are many and light, and long chats few and heavy, so a loss can show in either.
const SIZES: [fn(&WrittenBackup) -> Option<u64>; 2] =
    [|backup| Some(backup.bytes), |backup| backup.items.map(u64::from)];

/// The names of the backups that may be removed. `backups` is in the order written.
pub fn outdated(backups: &[WrittenBackup]) -> Vec<String> {
    let mut kept = vec![false; backups.len()];
    let latest = (0..backups.len()).rev().take(LATEST);
    for at in latest.chain(generations(backups)).chain(largest(backups)).chain(losses(backups)) {
        kept[at] = true;
    }
    let unkept = backups.iter().zip(kept).filter(|(_, kept)| !kept);
    unkept.map(|(backup, _)| backup.name.clone()).collect()
}

fn generations(backups: &[WrittenBackup]) -> impl Iterator<Item = usize> {
    GENERATIONS.into_iter().flat_map(move |(length, count)| {
        let period = move |at: usize| backups[at].time.div_euclid(length);
        let opens_period = move |&at: &usize| at == 0 || period(at - 1) != period(at);
        (0..backups.len()).rev().filter(opens_period).take(count)
    })
}

/// Stays until one as large follows, so it outlasts an archive that shrinks slowly.
fn largest(backups: &[WrittenBackup]) -> impl Iterator<Item = usize> {
    SIZES.into_iter().filter_map(|size| (0..backups.len()).max_by_key(|&at| size(&backups[at])))
}

/// Where the archive more than halved, the backup before stays for good: an archive that grows
/// back holds other things. The small one after stays too, since it is how the loss is seen.
fn losses(backups: &[WrittenBackup]) -> impl Iterator<Item = usize> {
    let halved = |&at: &usize| {
        SIZES
            .iter()
            .filter_map(|size| size(&backups[at - 1]).zip(size(&backups[at])))
            .any(|(before, after)| after < before.div_ceil(2))
    };
    (1..backups.len()).filter(halved).flat_map(|at| [at - 1, at])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A folder that is rotated after each backup, as the service worker does it.
    #[derive(Default)]
    struct Folder {
        files: Vec<WrittenBackup>,
        written: usize,
        now: Time,
    }

    impl Folder {
        fn write(&mut self, after: Time, bytes: u64, items: Option<u32>) -> WrittenBackup {
            self.now += after;
            self.written += 1;
            let backup =
                WrittenBackup { name: self.written.to_string(), time: self.now, bytes, items };
            self.files.push(backup.clone());
            let gone = outdated(&self.files);
            self.files.retain(|file| !gone.contains(&file.name));
            backup
        }

        fn daily(&mut self, items: u32) -> WrittenBackup {
            self.write(DAY, 500 + 4000 * u64::from(items), Some(items))
        }
    }

    #[test]
    fn a_growing_archive_keeps_days_then_weeks_then_months() {
        let mut folder = Folder::default();
        for day in 1..=400 {
            folder.daily(day);
        }
        let ages: Vec<Time> = folder.files.iter().map(|f| (folder.now - f.time) / DAY).collect();
        assert_eq!(ages, [160, 130, 100, 70, 40, 22, 15, 10, 8, 2, 1, 0]);
    }

    #[test]
    fn many_backups_in_one_day_do_not_push_out_yesterdays() {
        let mut folder = Folder::default();
        folder.daily(10);
        let yesterday = folder.daily(10);
        folder.daily(10);
        for _ in 0..20 {
            folder.write(1000, yesterday.bytes, yesterday.items);
        }
        assert!(folder.files.contains(&yesterday));
        assert_eq!(folder.files.len(), 6);
    }

    #[test]
    fn the_backup_before_an_erasure_outlasts_a_larger_archive() {
        let mut folder = Folder::default();
        folder.daily(290);
        let good = folder.daily(300);
        for day in 1..1000 {
            folder.daily(day);
        }
        assert!(folder.files.contains(&good));
    }

    #[test]
    fn many_bare_visits_do_not_stand_in_for_lost_text_nor_the_reverse() {
        for (bytes, items) in [(1_000_000, 9000), (90_000_000, 20)] {
            let mut folder = Folder::default();
            folder.write(DAY, 50_000_000, Some(1000));
            let good = folder.write(DAY, 50_000_000, Some(1000));
            for _ in 0..400 {
                folder.write(DAY, bytes, Some(items));
            }
            assert!(folder.files.contains(&good));
        }
    }

    /// Mostly days, with repeats, long gaps and a clock that is set back.
    fn gap() -> impl Strategy<Value = Time> {
        prop_oneof![8 => Just(DAY), 2 => 0..DAY, 1 => DAY..400 * DAY, 1 => -400 * DAY..0]
    }

    /// The next size as a percentage of the last.
    fn change() -> impl Strategy<Value = u64> {
        prop_oneof![12 => 90..115u64, 1 => 0..90u64, 1 => 115..900u64]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn no_history_loses_a_large_backup_or_fills_the_folder(
            steps in prop::collection::vec((gap(), change(), change()), 1..120),
            uncounted in 0..4usize,
        ) {
            let (mut folder, mut all) = (Folder::default(), Vec::<WrittenBackup>::new());
            let (mut bytes, mut items) = (5_000_000, 1000);
            for (gap, bytes_change, items_change) in steps {
                bytes = (bytes * bytes_change / 100).clamp(500, 1 << 40);
                items = (items * items_change / 100).clamp(1, 1 << 30);
                all.push(folder.write(gap, bytes, (all.len() >= uncounted).then_some(items as u32)));
                let files = &folder.files;

                prop_assert!(files.ends_with(&all[all.len().saturating_sub(3)..]));
                for old in &all {
                    prop_assert!(files.iter().any(|file| file.bytes >= old.bytes));
                    prop_assert!(files.iter().any(|file| file.items >= old.items));
                }
                let is_loss = |pair: &&[WrittenBackup]| {
                    let items = pair[0].items.zip(pair[1].items);
                    pair[1].bytes * 2 < pair[0].bytes || items.is_some_and(|(a, b)| b * 2 < a)
                };
                for pair in all.windows(2).filter(is_loss) {
                    prop_assert!(files.contains(&pair[0]));
                }
                prop_assert!(files.len() <= 18 + 2 * files.windows(2).filter(is_loss).count());
                if all.is_sorted_by_key(|backup| backup.time) {
                    for (days, count) in [(1, 3), (7, 4), (30, 6)] {
                        let period = |backup: &WrittenBackup| backup.time.div_euclid(days * DAY);
                        for backups in all.chunk_by(|a, b| period(a) == period(b)).rev().take(count) {
                            prop_assert!(files.contains(&backups[0]));
                        }
                    }
                }
            }
        }
    }
}
