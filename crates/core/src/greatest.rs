//! Keeps the greatest few of many values, in constant time for each and little memory.

pub struct Greatest<T> {
    wanted: usize,
    /// Up to twice as many as are wanted, in no order.
    kept: Vec<T>,
    /// The greatest that was dropped.
    floor: Option<T>,
}

impl<T: Ord> Greatest<T> {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, kept: Vec::new(), floor: None }
    }

    /// False only for a value that is certain not to be among the greatest.
    #[inline]
    pub fn might_keep(&self, value: &T) -> bool {
        self.floor.as_ref().is_none_or(|floor| value > floor)
    }

    #[inline]
    pub fn offer(&mut self, value: T) {
        if self.might_keep(&value) {
            self.kept.push(value);
            if self.kept.len() > self.wanted.saturating_mul(2) {
                self.kept.select_nth_unstable_by(self.wanted, |a, b| b.cmp(a));
                self.floor = self.kept.drain(self.wanted..).next();
            }
        }
    }

    /// Greatest first.
    pub fn into_sorted(mut self) -> Vec<T> {
        self.kept.sort_unstable_by(|a, b| b.cmp(a));
        self.kept.truncate(self.wanted);
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::index::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn it_keeps_what_sorting_all_would(mut values in vec(0..50u8, 0..200), wanted in 0..30usize) {
            let mut greatest = Greatest::new(wanted);
            values.iter().for_each(|&value| greatest.offer(value));
            values.sort_by(|a, b| b.cmp(a));
            values.truncate(wanted);
            prop_assert_eq!(greatest.into_sorted(), values);
        }
    }
}
