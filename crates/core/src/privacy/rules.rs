//! Site rules: finding the one that governs an address.

use std::borrow::Cow;
use std::net::Ipv4Addr;

use retrace_protocol::privacy::{Rule, RuleLevel};
use url::Url;

use super::pattern::parts;
use crate::urls::site_of;

/// The strictest matching rule, leaving out those that a more specific `allow` rule overrides.
pub fn governing_rule<'a>(rules: &'a [Rule], url: &str) -> Option<&'a Rule> {
    let url = Url::parse(url).ok()?;
    let path = url.path().to_lowercase();
    let (site, port, path) = (site_of(&url), url.port_or_known_default(), unescaped(&path));
    let matches = |rule: &&Rule| {
        let (host_pattern, port_pattern, path_pattern) = parts(&rule.pattern);
        covers_site(host_pattern, site)
            && port_pattern.is_none_or(|wanted| wanted.parse().ok() == port)
            && covers_path(&unescaped(path_pattern), &path)
    };
    let labels = Vec::from_iter(site.split('.').map(str::as_bytes));
    let initials = labels.iter().fold(0, |bits, label| bits | initial_bit(label));
    let candidates = rules.iter().filter(|rule| {
        let initial = initial_bit(rule.pattern.as_bytes());
        initial & initials == initial && may_start_at_any(&rule.pattern, &labels)
    });
    let matching: Vec<&Rule> = candidates.filter(matches).collect();
    let allowing = matching.iter().filter(|rule| rule.level == RuleLevel::Allow);
    let allowed = allowing.map(|rule| specificity(rule)).max();
    matching
        .into_iter()
        .filter(|rule| Some(specificity(rule)) >= allowed)
        .max_by_key(|rule| rule.level)
}

/// One bit for each letter or digit that a name can start with, and none for any other start.
fn initial_bit(name: &[u8]) -> u64 {
    name.first().and_then(|&byte| char::from(byte).to_digit(36)).map_or(0, |digit| 1 << digit)
}

/// A pattern matches from the start of a label, so its first letters rule out nearly every site.
fn may_start_at_any(pattern: &str, labels: &[&[u8]]) -> bool {
    let start = pattern.bytes().take(3).take_while(u8::is_ascii_alphanumeric);
    labels.iter().any(|label| start.clone().zip(*label).all(|(wanted, &byte)| wanted == byte))
}

/// Whether `pattern` can match an address on `site`, whatever its port and path.
pub fn rule_may_cover_site(pattern: &str, site: &str) -> bool {
    covers_site(parts(pattern).0, site)
}

/// The path counts first, so allowing a site does not let its sign-in page through.
fn specificity(rule: &Rule) -> (usize, usize, bool) {
    let (host, port, path) = parts(&rule.pattern);
    (path.len(), host.len(), port.is_some())
}

/// `reddit` and `news.ycombinator` were typed without their ending, so any may follow.
fn lacks_ending(host_pattern: &str) -> bool {
    const LONG_ENDINGS: &[&str] = &["info", "local", "internal", "test", "example", "localhost"];
    host_pattern
        .rsplit_once('.')
        .is_none_or(|(start, last)| start != "*" && last.len() > 3 && !LONG_ENDINGS.contains(&last))
}

fn covers_site(host_pattern: &str, site: &str) -> bool {
    if site.is_empty() || site.parse::<Ipv4Addr>().is_ok() {
        return !site.is_empty() && glob(host_pattern, site);
    }
    let any_ending = lacks_ending(host_pattern);
    let parents = site.match_indices('.').map(|(dot, _)| &site[dot + 1..]);
    [site].into_iter().chain(parents).any(|host| {
        glob(host_pattern, host)
            || (any_ending
                && host.match_indices('.').any(|(dot, _)| glob(host_pattern, &host[..dot])))
    })
}

fn covers_path(path_pattern: &str, path: &str) -> bool {
    let mut ends = path.match_indices(['/', '.', ';']).map(|(end, _)| end).chain([path.len()]);
    ends.any(|end| glob(path_pattern, &path[..end]))
}

/// `/%40ann` and `/@ann` are one path, and so are `/%c3%84` and `/%c3%a4`.
fn unescaped(path: &str) -> Cow<'_, str> {
    if path.contains('%') {
        percent_encoding::percent_decode_str(path).decode_utf8_lossy().to_lowercase().into()
    } else {
        path.into()
    }
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after_each = |text| {
        middle.split('*').try_fold(text, |text: &str, piece| Some(text.split_once(piece)?.1))
    };
    between.and_then(after_each).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::privacy::{default_rules, read_pattern};

    fn level(own: &[(&str, RuleLevel)], url: &str) -> Option<RuleLevel> {
        let mut rules = default_rules();
        rules.extend(own.iter().map(|&(typed, level)| Rule {
            pattern: read_pattern(typed).unwrap(),
            level,
            group: None,
        }));
        governing_rule(&rules, url).map(|rule| rule.level)
    }

    #[test]
    fn patterns_are_read_as_people_type_them() {
        for typed in
            ["Bücher.test", "https://www.bücher.test/", "*.bücher.test/*", " bücher.test:* "]
        {
            assert_eq!(read_pattern(typed).as_deref(), Ok("xn--bcher-kva.test"), "{typed}");
        }
        assert!(["", "two words", "/path"].iter().all(|typed| read_pattern(typed).is_err()));
        assert!(
            default_rules()
                .iter()
                .all(|rule| read_pattern(&rule.pattern) == Ok(rule.pattern.clone()))
        );
    }

    #[test]
    fn a_rule_covers_subdomains_and_whole_path_segments() {
        let own = [("a.test/private", RuleLevel::Nothing)];
        assert_eq!(level(&own, "https://x.a.test/Private/1"), Some(RuleLevel::Nothing));
        assert_eq!(level(&own, "https://a.test/privateer"), None);
        assert_eq!(level(&own, "https://nota.test/private"), None);
    }

    #[test]
    fn only_a_more_specific_allow_overrides_a_block() {
        let own = [("a.test", RuleLevel::TitleOnly), ("docs.a.test", RuleLevel::Allow)];
        assert_eq!(level(&own, "https://a.test/x"), Some(RuleLevel::TitleOnly));
        assert_eq!(level(&own, "https://docs.a.test/x"), Some(RuleLevel::Allow));
        assert_eq!(level(&own, "https://docs.a.test/login.php"), Some(RuleLevel::Nothing));
    }

    #[test]
    fn messaging_apps_are_title_only_and_their_public_pages_are_not() {
        for app in [
            "web.whatsapp.com",
            "app.slack.com/client/T1/C2",
            "acme.slack.com/archives/C2",
            "web.telegram.org/k/",
            "www.messenger.com/t/1",
            "ptb.discord.com/channels/@me",
            "teams.microsoft.com/v2/",
        ] {
            assert_eq!(level(&[], &format!("https://{app}")), Some(RuleLevel::TitleOnly), "{app}");
        }
        for page in [
            "faq.whatsapp.com/1",
            "slack.com/help/articles/1",
            "api.slack.com/messaging",
            "telegram.org/blog",
            "discord.com/blog/x",
            "support.discord.com/hc",
            "x.com/ann/status/1",
        ] {
            assert_eq!(level(&[], &format!("https://{page}")), None, "{page}");
        }
    }

    #[test]
    fn the_defaults_leave_ordinary_reading_alone() {
        assert_eq!(level(&[], "https://mail.google.com/mail/u/0/"), Some(RuleLevel::TitleOnly));
        assert_eq!(level(&[], "https://login.example.org/"), Some(RuleLevel::Nothing));
        assert_eq!(level(&[], "https://blog.test/login-forms-considered"), None);
        assert_eq!(level(&[], "https://en.wikipedia.org/wiki/Login"), None);
    }
}
