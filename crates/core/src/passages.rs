//! Cuts text into passages.
