//! The inverted index.

#[cfg(test)]
pub(crate) mod testing;
