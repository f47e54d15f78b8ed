//! Raindrop's table of links. Its HTML export is a bookmarks file.

use super::link::Link;
use super::record::Parsed;
use super::table_row::Row;

pub fn link(row: &Row) -> Result<Parsed, String> {
    let folders = row.cell("folder").split(" / ").filter(|name| *name != "Unsorted");
    let tags = row.cell("tags").split(',').chain(folders).collect();
    let highlights = row.cell("highlights").split("Highlight:");
    let notes = [row.cell("note"), row.cell("excerpt")].into_iter().chain(highlights).collect();
    Link { tags, notes, ..row.link() }.item().map(Parsed::Part)
}
