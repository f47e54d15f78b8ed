//! Readwise Reader's table of documents.

use super::link::{Link, listed};
use super::record::Parsed;
use super::table_row::Row;

pub fn link(row: &Row) -> Result<Parsed, String> {
    // The feed is what subscriptions delivered, which nobody chose to save.
    if row.cell("location").eq_ignore_ascii_case("feed") {
        return Ok(Parsed::Ignored);
    }
    let names = listed(row.cell("documenttags"));
    Link { tags: names.iter().map(String::as_str).collect(), ..row.link() }.item().map(Parsed::Part)
}
