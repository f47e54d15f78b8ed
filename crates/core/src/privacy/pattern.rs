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

type OrReason<T> = Result<T, &'static str>;

/// Gives `host`, then any `:port`, then any `/path`; or says what is wrong.
pub fn read_pattern(typed: &str) -> OrReason<String> {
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

fn read_host(typed: &str) -> OrReason<String> {
    if typed.starts_with('[') {
        return Host::parse(typed).map(|host| host.to_string()).map_err(|_| NOT_A_SITE);
    }
    let labels: Vec<&str> = typed.trim_end_matches('.').split('.').collect();
    // Subdomains are covered anyway, and addresses are compared without their `www`.
    let implied =
        labels[..labels.len() - 1].iter().take_while(|label| ["", "*", "www"].contains(label));
    let (implied, named) = labels.split_at(implied.count());
    if named == ["www"] || (named == ["*"] && implied.contains(&"www")) {
        return Err("must name a site. “www” is left out of every address");
    }
    let labels = named.iter().map(|label| read_label(label));
    let host = labels.collect::<OrReason<Vec<_>>>()?.join(".");
    let is_numbers = host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if is_numbers && host.contains('.') && host.parse::<Ipv4Addr>().is_err() {
        return Err("must be a whole address such as 192.168.1.20, or end in * as 192.168.* does");
    }
    // `*.de` is an ending, while `de` is a name that de.wikipedia.org has too.
    let is_ending =
        implied.last().is_some_and(|&label| label != "www") && !host.contains(['.', '*']);
    let ends_in_number = host.rsplit('.').next().is_some_and(|last| last.parse::<u64>().is_ok());
    if ends_in_number && host.contains(|sign: char| !sign.is_ascii_digit() && !".*".contains(sign))
    {
        return Err(NOT_A_SITE);
    }
    // Chats at the old address are kept under the new one.
    if host == "chat.openai.com" {
        return Ok("chatgpt.com".into());
    }
    Ok(if is_ending { format!("*.{host}") } else { host })
}

fn read_label(label: &str) -> OrReason<String> {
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

fn read_path(typed: &str) -> OrReason<String> {
    let url = Url::parse(&format!("https://site{typed}")).map_err(|_| NOT_A_SITE)?;
    let mut path = url.path();
    while let Some(shorter) = path.strip_suffix("/*").or(path.strip_suffix('/')) {
        path = shorter;
    }
    Ok(path.to_lowercase())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use retrace_protocol::privacy::{Rule, RuleLevel};

    use super::*;
    use crate::privacy::{governing_rule, rule_may_cover_site};

    fn blocks(typed: &str, url: &str) -> bool {
        let pattern = read_pattern(typed).unwrap();
        governing_rule(&[Rule { pattern, level: RuleLevel::Nothing, group: None }], url).is_some()
    }

    #[test]
    fn a_pattern_covers_what_was_meant_and_no_more() {
        for (typed, covered, spared) in [
            ("Reddit", "https://old.reddit.com/r/x", "https://notreddit.com/reddit"),
            ("reddit/r/rust", "https://www.reddit.com/r/rust/1", "https://reddit.com/r/rusty"),
            ("*reddit", "https://notreddit.com/", "https://redditor.com/"),
            ("163", "https://news.163.com/", "http://10.0.0.163/"),
            ("localhost", "http://localhost:3000/", "http://local.test/"),
            ("localhost:3000", "http://localhost:3000/a", "http://localhost:8080/a"),
            ("http://wiki:80/", "https://wiki/", "https://wikipedia.org/"),
            ("[::1]:8080", "http://[::1]:8080/", "http://[::1]/"),
            ("10.*", "http://10.1.2.3/", "http://192.168.10.5/"),
            ("192.168.*.1", "http://192.168.7.1/", "http://192.168.7.10/"),
            ("news.ycombinator", "https://news.ycombinator.com/", "https://ycombinator.com/"),
            ("example.com", "https://example.com./", "https://example.com.other.test/"),
            (".example.com", "https://a.example.com/", "https://anexample.com/"),
            ("*.de", "https://zeitung.de/", "https://de.wikipedia.org/"),
            ("*://*.a.test/*", "http://a.test/x", "http://b.test/x"),
            ("a.test/@Ann", "https://a.test/%40ann/1", "https://a.test/@anna"),
            ("a.test/ärger", "https://a.test/Ärger", "https://a.test/arger"),
            ("a.test/map/1.5,2.5", "https://a.test/map/1.5,2.5", "https://a.test/map/1"),
            ("chat.openai.com", "https://chatgpt.com/c/1", "https://openai.com/"),
        ] {
            assert!(blocks(typed, covered), "{typed} covers {covered}");
            assert!(!blocks(typed, spared), "{typed} spares {spared}");
        }
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_with_its_reason() {
        for (reason, all_typed) in [
            (
                SEVERAL,
                &[
                    "a.com b.com",
                    "a.com,b.com",
                    "a.com/x,b.com/y",
                    "a|b",
                    "https://a.com;https://b.com",
                ][..],
            ),
            (HAS_QUERY, &["youtube.com/watch?v=1", "a.com?x"]),
            (HAS_FRAGMENT, &["app.test/#/private", "#general"]),
            (NOT_THE_WEB, &["file:///home", "chrome://history", "about:blank", "ftp://a.com"]),
            (NOT_A_SITE, &["me@a.com", "a..com", "^reddit$", "\"reddit\"", "https://", "."]),
        ] {
            for typed in all_typed {
                assert_eq!(read_pattern(typed), Err(reason), "{typed}");
            }
        }
        for typed in ["www", "www.*", "192.168", "1.2.3.999", "a.com:99999", "bü*.de"] {
            assert!(read_pattern(typed).is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_accepted_pattern_reads_as_itself_and_matches_an_address(
            typed in "(https://|www\\.|\\*|\\.|\\.|/|:81|red|com|ü|%20|-|7|[?#,@]){1,7}"
        ) {
            let Ok(pattern) = read_pattern(&typed) else { return Ok(()) };
            prop_assert_eq!(read_pattern(&pattern), Ok(pattern.clone()));
            let (host, port, path) = parts(&pattern);
            let is_matched = [("x", ""), ("x", ".com"), ("1", ""), ("1.1", ""), ("1.1.1", "")].iter().any(|(run, ending)| {
                let site = host.replace('*', run) + ending;
                let url = format!("https://{site}:{}{}", port.unwrap_or("443"), path.replace('*', "x"));
                blocks(&pattern, &url) && rule_may_cover_site(&pattern, &site)
            });
            prop_assert!(is_matched, "{pattern}");
        }
    }
}
