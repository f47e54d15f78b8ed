//! What an element's tag and names suggest that it is. `selection` tests that against what it holds.

use crate::input::html::Tag;

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    /// The page says that its content is here.
    Content,
    /// It may be what holds the content.
    Box,
    Furniture,
    Comments,
    None,
}

const UNSHOWN_TAGS: &str = "audio button canvas datalist iframe noembed noframes noscript object \
    script select style svg textarea title video";
const UNSHOWN_CLASSES: [&str; 4] =
    ["sf-hidden", "sr-only", "visually-hidden", "screen-reader-text"];
const FURNITURE_TAGS: &str = "aside dialog figcaption footer form header menu nav search";
const FURNITURE_ROLES: &str =
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search toolbar";
const FURNITURE_WORDS: &str = "ad ads advert advertisement breadcrumb breadcrumbs byline caption \
    consent cookie cookies footer masthead menu modal nav navbar navigation newsletter pagination \
    popup promo recommended related share sharing sidebar signup social sponsored subscribe toc \
    toolbar trending";
const COMMENT_WORDS: &str = "comment commentlist comments disqus replies";
/// A class such as `has-sidebar` describes the content, and does not name it.
const DESCRIBING_WORDS: &str = "category has is no tag with";

pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_unshown(tag: &Tag) -> bool {
    let has = |name| tag.attribute(name).is_some();
    let style = tag.attribute("style").unwrap_or_default().replace(' ', "");
    match &*tag.name {
        // Scripts uncover these, and were not saved.
        "html" | "body" => false,
        "template" => !has("shadowrootmode") && !has("shadowmode") && !has("shadowroot"),
        name => {
            is_in(UNSHOWN_TAGS, name)
                || tag.attribute("hidden").is_some_and(|how| how != "until-found")
                || style.contains("display:none")
                || UNSHOWN_CLASSES.iter().any(|class| tag.has_class(class))
        }
    }
}

/// In lower case. `shareBar` is two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_ascii_lowercase).collect()
}

pub fn hint(tag: &Tag) -> Hint {
    let (name, role) = (&*tag.name, tag.attribute("role").unwrap_or_default());
    if name == "main" || role == "main" {
        return Hint::Content;
    }
    // Documentation makes the ids of its headings and sections from their own words.
    let id = tag.attribute("id").filter(|&id| {
        let is_named_by_text = name.len() == 2 && !is_in("ol ul", name);
        id == "comments" || !(is_named_by_text || name == "section" || tag.has_class("section"))
    });
    let names = tag.attribute("class").unwrap_or_default().split_whitespace().chain(id).map(words);
    let names = names.filter(|words| !words.first().is_some_and(|it| is_in(DESCRIBING_WORDS, it)));
    let words = Vec::from_iter(names.flatten());
    let says = |list| words.iter().any(|word| is_in(list, word));
    match name {
        "body" => Hint::Box,
        _ if is_in(FURNITURE_ROLES, role) || says(FURNITURE_WORDS) => Hint::Furniture,
        _ if says(COMMENT_WORDS) => Hint::Comments,
        _ if is_in(FURNITURE_TAGS, name) => Hint::Furniture,
        "article" => Hint::Content,
        "div" | "td" if !tag.has_class("section") => Hint::Box,
        _ => Hint::None,
    }
}
