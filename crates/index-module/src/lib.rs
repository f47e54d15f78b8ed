//! The inverted index behind MiniSearch's method names, for Node.js and browsers.
