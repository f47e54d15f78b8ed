//! Merges partial views of a conversation.
