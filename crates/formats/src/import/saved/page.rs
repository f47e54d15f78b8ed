//! Makes the item for a saved file, with an address of its own if the file names none.

use retrace_protocol::{NewItem, Time};
use xxhash_rust::xxh3::xxh3_64;

use crate::Problem;
use crate::input::stem;

const ADDRESS: &str = "retrace:file/";

/// The same for the same words, however they are spaced.
pub fn address(identity: &[&str]) -> String {
    let words = Vec::from_iter(identity.iter().flat_map(|part| part.split_whitespace()));
    format!("{ADDRESS}{:016x}", xxh3_64(words.join(" ").as_bytes()))
}

pub fn has_own_address(item: &NewItem) -> bool {
    item.url.starts_with(ADDRESS)
}

#[derive(Default)]
pub struct Page {
    pub url: Option<String>,
    pub title: String,
    pub time: Option<Time>,
    pub text: String,
}

impl Page {
    /// With no address it is known by its text, so a copy under another name is the same item.
    pub fn item(self, path: &str) -> Result<NewItem, Problem> {
        let url = match self.url {
            Some(url) => url,
            None if self.text.is_empty() => return Err(Problem::NoText),
            None => address(&[&self.text]),
        };
        let title = if self.title.trim().is_empty() { stem(path).into() } else { self.title };
        let text = Some(self.text).filter(|text| !text.is_empty());
        Ok(NewItem { url, title, time: self.time, text, ..NewItem::default() })
    }
}
