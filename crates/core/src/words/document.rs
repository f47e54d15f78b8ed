//! An item as the index sees it.

use std::ops::Range;

use url::form_urlencoded;

use crate::index::Analysis;
use crate::text;

pub const TITLE: usize = 0;
pub const ADDRESS: usize = 1;
pub const PAGE: usize = 2;
pub const ASSISTANT: usize = 3;
pub const USER: usize = 4;
pub const SECONDARY: usize = 5;
pub const FIELDS: usize = 6;
pub const ALL_FIELDS: &[usize] = &[TITLE, ADDRESS, PAGE, ASSISTANT, USER, SECONDARY];

/// The rest of a longer address is tokens and signatures.
const MAX_ADDRESS_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, Default)]
pub struct Document<'a> {
    pub title: &'a str,
    pub url: &'a str,
    /// A page's text, or the assistant's turns.
    pub text: &'a str,
    /// The user's turns.
    pub own_text: &'a str,
    /// What a page shows beside its main text.
    pub secondary: &'a str,
    pub conversation: bool,
}

impl Document<'_> {
    /// The address as a person reads it, without the scheme and `www.` that all have.
    pub(super) fn address_words(&self) -> String {
        let Some((_, address)) = self.url.split_once("://") else { return String::new() };
        let address = address.strip_prefix("www.").unwrap_or(address);
        let (host, rest) = address.split_at(address.find([':', '/']).unwrap_or(address.len()));
        let mut words = url::quirks::domain_to_unicode(host);
        for (name, value) in form_urlencoded::parse(rest.as_bytes()) {
            // A path's hyphens stand for spaces, and join nothing.
            words.extend([" ", &name.replace('-', " "), " ", &value.replace('-', " ")]);
        }
        words.truncate(words.floor_char_boundary(MAX_ADDRESS_BYTES));
        words
    }

    pub(super) fn fields<'a>(&'a self, address: &'a str) -> [Option<&'a str>; FIELDS] {
        let mut fields = [None; FIELDS];
        fields[TITLE] = Some(self.title);
        fields[ADDRESS] = Some(address);
        fields[if self.conversation { ASSISTANT } else { PAGE }] = Some(self.text);
        fields[USER] = Some(self.own_text);
        fields[SECONDARY] = Some(self.secondary);
        fields
    }
}

pub struct ProductAnalysis;

impl Analysis for ProductAnalysis {
    const POSITIONS: bool = true;

    fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
        text::tokens(text).map(|token| text::in_context(text, token))
    }

    fn terms(token: &str, mut each: impl FnMut(&str)) {
        text::terms_in_context(token, |term, _| each(term));
    }

    fn length(tokens: u32, _distinct: u32) -> u32 {
        tokens
    }
}
