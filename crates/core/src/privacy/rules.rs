//! Site rules: reading a pattern, and finding the rule that governs an address.

use retrace_protocol::privacy::{Rule, RuleLevel};
use url::Url;

use crate::urls::site_of;

const MAX_PATTERN_BYTES: usize = 300;

/// Turns what a person types or pastes into `host` or `host/path`, or says what is wrong with it.
pub fn read_pattern(typed: &str) -> Result<String, &'static str> {
    const NOT_A_SITE: &str = "must be a site such as example.com, optionally with a path";
    // Stands in for `*`, which a host may not hold.
    const STAR: &str = "any-run-of-characters";
    let typed = typed.trim();
    if typed.len() > MAX_PATTERN_BYTES {
        return Err("is longer than 300 characters");
    }
    let bare = typed.split_once("://").map_or(typed, |(_, rest)| rest);
    let bare = bare.strip_prefix("*.").unwrap_or(bare).replace('*', STAR);
    let url = Url::parse(&format!("https://{bare}")).map_err(|_| NOT_A_SITE)?;
    if site_of(&url).is_empty() || bare.starts_with('/') {
        return Err(NOT_A_SITE);
    }
    let pattern = format!("{}{}", site_of(&url), url.path().to_lowercase()).replace(STAR, "*");
    Ok(pattern.trim_end_matches("/*").trim_end_matches('/').to_owned())
}

/// The strictest matching rule, leaving out those that a more specific `allow` rule overrides.
pub fn governing_rule<'a>(rules: &'a [Rule], url: &str) -> Option<&'a Rule> {
    let url = Url::parse(url).ok()?;
    let (site, path) = (site_of(&url), url.path().to_lowercase());
    let matching = || rules.iter().filter(|rule| matches(&rule.pattern, site, &path));
    let allowed = matching().filter(|rule| rule.level == RuleLevel::Allow).map(specificity).max();
    matching().filter(|rule| Some(specificity(rule)) >= allowed).max_by_key(|rule| rule.level)
}

fn split(pattern: &str) -> (&str, &str) {
    pattern.split_at(pattern.find('/').unwrap_or(pattern.len()))
}

/// The path counts first, so allowing a site does not let its sign-in page through.
fn specificity(rule: &Rule) -> (usize, usize) {
    let (host, path) = split(&rule.pattern);
    (path.len(), host.len())
}

fn matches(pattern: &str, site: &str, path: &str) -> bool {
    let (host_pattern, path_pattern) = split(pattern);
    let parents = site.match_indices('.').map(|(dot, _)| &site[dot + 1..]);
    let path_ends = path.match_indices(['/', '.']).map(|(end, _)| end).chain([path.len()]);
    !site.is_empty()
        && [site].into_iter().chain(parents).any(|host| glob(host_pattern, host))
        && path_ends.into_iter().any(|end| glob(path_pattern, &path[..end]))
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
    use crate::privacy::default_rules;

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
            ["Bücher.test", "https://www.bücher.test/", "*.bücher.test/*", " bücher.test:8080 "]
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
    fn the_defaults_leave_ordinary_reading_alone() {
        assert_eq!(level(&[], "https://mail.google.com/mail/u/0/"), Some(RuleLevel::TitleOnly));
        assert_eq!(level(&[], "https://login.example.org/"), Some(RuleLevel::Nothing));
        assert_eq!(level(&[], "https://blog.test/login-forms-considered"), None);
        assert_eq!(level(&[], "https://en.wikipedia.org/wiki/Login"), None);
    }
}
