//! Instapaper's table of links. A folder becomes a tag, and the selection the link's text.

use super::link::{Link, listed};
use super::record::Parsed;
use super::table_row::Row;

/// These say only whether it has been read.
pub fn is_own_folder(name: &str) -> bool {
    ["Unread", "Archive", "Read Archive"].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
}

pub fn link(row: &Row) -> Result<Parsed, String> {
    let names = listed(row.cell("tags"));
    let folder = Some(row.cell("folder")).filter(|name| !is_own_folder(name));
    let tags = names.iter().map(String::as_str).chain(folder).collect();
    Link { tags, notes: vec![row.cell("selection")], ..row.link() }.item().map(Parsed::Part)
}
