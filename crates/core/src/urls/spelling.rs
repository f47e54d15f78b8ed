//! Writes each part of an address in the one way by which it is compared.
//!
//! Only escapes of ASCII are undone. Decoding more would merge addresses that are not UTF-8.

use std::borrow::Cow;

/// Undoes the escapes of the bytes that are `plain`, and writes the others in upper case.
/// `stray` stands for a `%` that starts no escape.
pub(super) fn unescaped<'a>(
    text: &'a str,
    stray: &str,
    plain: impl Fn(u8) -> bool,
) -> Cow<'a, str> {
    let Some((start, rest)) = text.split_once('%') else { return text.into() };
    let mut spelled = start.to_owned();
    for piece in rest.split('%') {
        let digits =
            piece.get(..2).filter(|two| two.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|two| u8::from_str_radix(two, 16).ok()) {
            Some(byte) if plain(byte) => spelled.push(char::from(byte)),
            Some(byte) => spelled.push_str(&format!("%{byte:02X}")),
            None => spelled.push_str(stray),
        }
        spelled.push_str(&piece[digits.map_or(0, str::len)..]);
    }
    spelled.into()
}

/// `meaningful` are the signs that mean something else there when they are not escaped.
fn with_escapes_only_of<'a>(text: &'a str, meaningful: &[u8]) -> Cow<'a, str> {
    unescaped(text, "%25", |byte| byte.is_ascii_graphic() && !meaningful.contains(&byte))
}

pub(super) fn of_name(name: &str) -> Cow<'_, str> {
    with_escapes_only_of(name, b"%#&+=")
}

/// With no closing slash, unless that is all of it.
pub(super) fn of_path(path: &str) -> Cow<'_, str> {
    let trimmed = path.trim_end_matches('/');
    with_escapes_only_of(
        if trimmed.is_empty() { path.get(..1).unwrap_or("") } else { trimmed },
        b"%#?/\\",
    )
}

/// Sorted by name. Values of one name keep their order, as in `?compare=2&compare=1`.
pub(super) fn of_query(query: &str) -> String {
    let query = query.replace('+', "%20");
    let mut pairs = Vec::from_iter(query.split('&').map(|pair| match pair.split_once('=') {
        Some((name, value)) => (of_name(name), Some(with_escapes_only_of(value, b"%#&+"))),
        None => (of_name(pair), None),
    }));
    pairs.sort_by(|one, other| one.0.cmp(&other.0));
    pairs.dedup();
    let written = pairs.into_iter().map(|(name, value)| match value {
        Some(value) => format!("{name}={value}"),
        None => name.into_owned(),
    });
    Vec::from_iter(written).join("&")
}

/// An app reads a fragment as a path and a query.
pub(super) fn of_fragment(fragment: &str) -> String {
    match fragment.split_once('?') {
        Some((path, query)) => format!("{}?{}", of_path(path), of_query(query)),
        None if fragment.contains('=') => of_query(fragment),
        None => of_path(fragment).into_owned(),
    }
}
