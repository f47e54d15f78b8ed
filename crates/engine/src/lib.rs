//! The archive and everything done with it, over traits that the browser or a test supplies.
