//! The browser's own bookmarks, which the Import screen lists in a file.

use retrace_protocol::transfer::BrowserBookmark;

use super::fields::{is_web_address, parse};
use super::link::Link;
use super::record::Parsed;

pub fn bookmark(json: &str) -> Result<Parsed, String> {
    let BrowserBookmark { url, title, added, folders } = parse(json)?;
    if !is_web_address(&url) {
        return Ok(Parsed::Ignored);
    }
    let tags = folders.iter().map(String::as_str).collect();
    let time = added.filter(|&time| time > 0);
    Link { url: &url, title: &title, time, tags, ..Link::default() }.item().map(Parsed::Part)
}
