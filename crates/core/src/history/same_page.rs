//! Whether a change of address leaves a person on the page that they were reading.

use url::{Position, Url};

use crate::urls;

pub fn key(url: &str) -> Option<String> {
    urls::identify(url).ok().map(|address| address.key)
}

/// Without its query and its fragment.
pub fn path(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

/// True for a jump to a section, and for dropping parameters. False for another route of an app.
pub fn stays(from: &str, to: &str) -> bool {
    let parse = |url| {
        let address = urls::identify(url).ok()?;
        Some((address.key, Url::parse(&address.url).ok()?))
    };
    let (Some((from_key, from)), Some((to_key, to))) = (parse(from), parse(to)) else {
        return false;
    };
    from_key == to_key
        || (from[..Position::AfterPath] == to[..Position::AfterPath]
            && from.fragment() == to.fragment()
            && to.query_pairs().all(|kept| from.query_pairs().any(|pair| pair == kept)))
}
