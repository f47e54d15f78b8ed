//! What the lists of saved links have in common.

use retrace_protocol::{NewItem, Time};

use super::fields::is_web_address;
use super::html_text::single_spaced;

const MAX_TAGS: usize = 64;

#[derive(Default)]
pub struct Link<'a> {
    pub url: &'a str,
    pub title: &'a str,
    pub time: Option<Time>,
    pub tags: Vec<&'a str>,
    /// The person's note and highlights, and the service's excerpt.
    pub notes: Vec<&'a str>,
}

impl Link<'_> {
    pub fn item(self) -> Result<NewItem, String> {
        let url = match self.url.trim() {
            "" => return Err("it has no address".into()),
            url if is_web_address(url) => url,
            _ => return Err("its address is not that of a web page".into()),
        };
        // A service that found no title repeats the address, which would keep a real title out.
        let title = Some(single_spaced(self.title)).filter(|title| title != url);
        let tags = self.tags.into_iter().map(single_spaced).filter(|tag| !tag.is_empty());
        let notes = self.notes.into_iter().map(str::trim).filter(|note| !note.is_empty());
        Ok(NewItem {
            url: url.into(),
            title: title.unwrap_or_default(),
            time: self.time,
            tags: Some(tags.take(MAX_TAGS).collect()),
            text: notes.map(String::from).reduce(|text, note| text + "\n\n" + &note),
            ..NewItem::default()
        })
    }
}

/// The names in a cell that holds a JSON array, a Python list, or plain names between commas.
pub fn listed(cell: &str) -> Vec<String> {
    if let Ok(names) = serde_json::from_str(cell) {
        return names;
    }
    let list = cell.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(cell);
    if list == cell || !list.contains(['\'', '"']) {
        return list.split(',').map(String::from).collect();
    }
    let (mut names, mut letters) = (Vec::new(), list.chars());
    while let Some(quote) = letters.find(|letter| matches!(letter, '\'' | '"')) {
        let mut name = String::new();
        while let Some(letter) = letters.next().filter(|&letter| letter != quote) {
            name.extend(if letter == '\\' { letters.next() } else { Some(letter) });
        }
        names.push(name);
    }
    names
}
