//! What lies between the archive and the platform's store.
//!
//! IndexedDB charges about as much for a request as for five kilobytes, and a visit is three rows
//! of a few hundred bytes in all. So small rows that are written in bulk share a row of the
//! platform's store: numbered rows a *page*, and the keys of items a *run*. Any other row has *its
//! own*. A key is in only one of those places, and the archive cannot tell which.
//!
//! A row that damage has taken out of a page or run is *lost*. It reads as present and empty until
//! it is written or deleted.

mod hashes;
mod listing;
mod packed;
mod pages;
mod reserve;
mod rows;
mod runs;
mod slots;
#[cfg(test)]
mod tests;

pub(crate) use self::reserve::{FILE_NAME as RESERVE_FILE, ReservedStore};

/// Starts the key of every shared row, which therefore sorts after all others.
const SHARED: &str = "\u{7f}";
/// Fewer rows of one table than this are read and written one by one.
const BULK: usize = 32;
/// Chromium gives a value of over 64 KB a file of its own, which is much slower to read.
const MAX_SHARED_BYTES: usize = 60_000;
/// Of a number in a key.
const DIGITS: usize = 12;

/// One row to write; `None` deletes.
type Write<'a> = (&'a str, Option<&'a [u8]>);

/// Padded, so that the store's order is the numbers' order.
pub(crate) fn number_key(number: impl Into<u64>) -> String {
    // Bulk work makes a dozen of these an item, and `format!` pads a character at a time.
    let (mut digits, mut rest) = ([b'0'; DIGITS], number.into());
    for digit in digits.iter_mut().rev() {
        (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    String::from_utf8_lossy(&digits).into_owned()
}

fn key_number(key: &str) -> Option<u64> {
    let digits: &[u8; DIGITS] = key.as_bytes().try_into().ok()?;
    let push = |number: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'))
    };
    digits.iter().try_fold(0, push)
}

/// Names shared rows of one kind, by their numbers.
#[derive(Clone, Copy)]
struct Series(&'static str);

impl Series {
    fn key(self, number: u64) -> String {
        [SHARED, self.0, ":", &number_key(number)].concat()
    }

    /// Sorts after all of its keys.
    fn end(self) -> String {
        format!("{SHARED}{};", self.0)
    }

    fn number(self, key: &str) -> Option<u64> {
        key_number(key.strip_prefix(SHARED)?.strip_prefix(self.0)?.strip_prefix(':')?)
    }
}
