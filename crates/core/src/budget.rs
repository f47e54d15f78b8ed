//! Shares deep search's candidate slots among its keywords.
