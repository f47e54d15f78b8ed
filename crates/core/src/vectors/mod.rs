//! Passage vectors and the scan over them.
