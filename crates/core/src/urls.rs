//! Decides which addresses are kept, and when two are the same.
