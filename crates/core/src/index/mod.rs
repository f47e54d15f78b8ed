//! The inverted index.
