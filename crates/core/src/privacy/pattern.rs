//! Reading a rule's pattern as a person types it. What cannot be honoured is refused, never dropped.

use std::net::Ipv4Addr;

use url::{Host, Url};

const MAX_PATTERN_BYTES: usize = 300;

const NOT_A_SITE: &str =
    "must be a name such as reddit or a site such as example.com, optionally with a path";
const SEVERAL: &str = "must be one site, with no spaces or commas. Add a rule for each";
const NOT_THE_WEB: &str = "must be a web address. Other addresses are never saved";
const HAS_QUERY: &str =
    "cannot tell pages apart by what follows “?”. Remove that part to cover them all";
const HAS_FRAGMENT: &str =
    "cannot tell pages apart by what follows “#”. Remove that part to cover them all";

type Reading<T> = Result<T, &'static str>;

/// Gives `host`, then any `:port`, then any `/path`; or says what is wrong.
pub fn read_pattern(typed: &str) -> Reading<String> {
    let typed = typed.trim().to_lowercase();
    if typed.len() > MAX_PATTERN_BYTES {
        return Err("is longer than 300 characters");
    }
    if names_several(&typed) {
        return Err(SEVERAL);
    }
    let (usual_port, bare) = match typed.split_once("://") {
        Some(("http", rest)) => (Some(80), rest),
        Some(("https", rest)) => (Some(443), rest),
        Some(("*", rest)) => (None, rest),
        Some((scheme, _)) if !scheme.contains('/') => return Err(NOT_THE_WEB),
        _ => (None, typed.as_str()),
    };
    let bare = bare.trim_end_matches(['?', '#']);
    if let Some(at) = bare.find(['?', '#']) {
        return Err(if bare[at..].starts_with('?') { HAS_QUERY } else { HAS_FRAGMENT });
    }
    let (host, port, path) = parts(bare);
    let port = match port {
        None | Some("" | "*") => None,
        Some(port) if !port.bytes().all(|byte| byte.is_ascii_digit()) => return Err(NOT_THE_WEB),
        Some(port) => {
            let number = port.parse::<u16>().ok().filter(|&number| number > 0);
            Some(number.ok_or("has a port that does not exist")?)
        }
    };
    let port = port.filter(|&port| Some(port) != usual_port).map(|port| format!(":{port}"));
    let pattern = format!("{}{}{}", read_host(host)?, port.unwrap_or_default(), read_path(path)?);
    // Escapes make it longer, and whatever is stored must be readable again.
    if pattern.len() > MAX_PATTERN_BYTES { Err("is too long") } else { Ok(pattern) }
}

/// A pattern's host, port and path.
pub(super) fn parts(pattern: &str) -> (&str, Option<&str>, &str) {
    let (authority, path) = pattern.split_at(pattern.find('/').unwrap_or(pattern.len()));
    match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, Some(port), path),
        _ => (authority, None, path),
    }
}

fn names_several(typed: &str) -> bool {
    // A path may hold a comma, but then no site follows it.
    let starts_with_site = |piece: &str| {
        let ending = parts(piece).0.rsplit_once('.').map_or("", |(_, ending)| ending);
        piece.contains("://") || ending.len() == 2 || ["com", "org", "net"].contains(&ending)
    };
    let separators = [',', ';', '|'];
    typed.contains(char::is_whitespace)
        || parts(typed).0.contains(separators)
        || typed.split(separators).skip(1).any(starts_with_site)
}

fn read_host(typed: &str) -> Reading<String> {
    if typed.starts_with('[') {
        return Host::parse(typed).map(|host| host.to_string()).map_err(|_| NOT_A_SITE);
    }
    let below = typed.strip_prefix("*.").or(typed.strip_prefix('.'));
    let host = below.unwrap_or(typed).trim_end_matches('.');
    if host.split('.').all(|label| label == "www" || label == "*") && host.starts_with("www") {
        return Err("must name a site. “www” is left out of every address");
    }
    let labels = host.trim_start_matches("www.").split('.').map(read_label);
    let host = labels.collect::<Reading<Vec<_>>>()?.join(".");
    let is_numbers = host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if is_numbers && host.contains('.') && host.parse::<Ipv4Addr>().is_err() {
        return Err("must be a whole address such as 192.168.1.20, or end in * as 192.168.* does");
    }
    // `*.de` is an ending, while `de` is a name that de.wikipedia.org has too.
    let is_ending = below.is_some() && !host.contains(['.', '*']);
    Ok(if is_ending { format!("*.{host}") } else { host })
}

fn read_label(label: &str) -> Reading<String> {
    let is_plain = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_*".contains(&byte))
    };
    if is_plain(label) {
        return Ok(label.into());
    }
    if label.contains('*') && !label.is_ascii() {
        return Err("cannot have * inside a name with letters other than a to z");
    }
    let encoded = Host::parse(label).map_err(|_| NOT_A_SITE)?.to_string();
    if encoded.split('.').all(is_plain) { Ok(encoded) } else { Err(NOT_A_SITE) }
}

fn read_path(typed: &str) -> Reading<String> {
    let url = Url::parse(&format!("https://site{typed}")).map_err(|_| NOT_A_SITE)?;
    let mut path = url.path();
    while let Some(shorter) = path.strip_suffix("/*").or(path.strip_suffix('/')) {
        path = shorter;
    }
    Ok(path.to_lowercase())
}
