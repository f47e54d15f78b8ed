//! One row of a table, whose cells are found by the names of their columns.

use retrace_protocol::Time;

use super::link::Link;

/// `Saved date`, `saved_date` and `SavedDate` are one name.
pub fn column_name(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub struct Row<'a> {
    pub columns: &'a [String],
    pub cells: &'a [String],
    /// The date as it is written, and what it means.
    pub date: &'a str,
    pub time: Option<Time>,
}

impl<'a> Row<'a> {
    /// Empty if there is no such column.
    pub fn cell(&self, name: &str) -> &'a str {
        let at = self.columns.iter().position(|column| column == name);
        at.and_then(|at| self.cells.get(at)).map_or("", |cell| cell.trim())
    }

    pub fn link(&self) -> Link<'a> {
        let (url, title) = (self.cell("url"), self.cell("title"));
        Link { url, title, time: self.time, ..Link::default() }
    }
}
