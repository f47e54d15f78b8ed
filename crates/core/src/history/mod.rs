//! Reads the browser's history: which of its visits were loads, and what a deletion covers.

mod hops;
mod loads;
mod readings;
mod same_page;

pub use self::hops::{Departure, departures};
pub use self::loads::{Loads, Step};
pub use self::readings::{
    REACH, Reading, Recorded, SLOWEST_ANSWER, SURELY_NOT_EXPIRED, deleted_spans,
};

#[cfg(test)]
mod tests;
