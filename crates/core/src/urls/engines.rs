//! Pages that only lead elsewhere: search results and redirects.

use url::Url;

use super::site_of;

/// A site, where `.*` stands for any country's ending, and the paths on it with all below them.
/// The path `?` is the front page with a query.
#[rustfmt::skip]
const PASSING_PAGES: &[(&str, &[&str])] = &[
    ("google.*", &["/search", "/url", "/webhp", "/imgres", "/aclk", "/sorry", "/goto"]),
    ("scholar.google.*", &["/scholar", "/scholar_url"]),
    ("news.google.*", &["/search"]),
    ("bing.com", &["/search", "/images/search", "/videos/search", "/news/search", "/ck", "/aclick"]),
    ("cn.bing.com", &["/search", "/ck"]),
    ("duckduckgo.com", &["?", "/l", "/html", "/lite"]),
    ("html.duckduckgo.com", &[""]),
    ("lite.duckduckgo.com", &[""]),
    ("yandex.*", &["/search", "/yandsearch", "/images/search", "/clck"]),
    ("ya.ru", &["/search"]),
    ("baidu.com", &["/s", "/link"]),
    ("m.baidu.com", &["/s"]),
    ("sogou.com", &["/web", "/link"]),
    ("so.com", &["/s", "/link"]),
    ("ecosia.org", &["/search", "/images"]),
    ("startpage.com", &["/sp/search", "/do"]),
    ("kagi.com", &["/search", "/images"]),
    ("qwant.com", &["?"]),
    ("mojeek.com", &["/search"]),
    ("ask.com", &["/web"]),
    ("search.brave.com", &["/search", "/images"]),
    ("search.naver.com", &[""]),
    ("search.daum.net", &[""]),
    ("search.seznam.cz", &[""]),
    ("search.aol.com", &[""]),
    ("search.yahoo.*", &[""]),
    ("youtube.com", &["/redirect", "/results"]),
    ("linkedin.com", &["/redir", "/safety/go"]),
    ("t.co", &[""]),
    ("lnkd.in", &[""]),
    ("l.facebook.com", &[""]),
    ("lm.facebook.com", &[""]),
    ("l.instagram.com", &[""]),
    ("out.reddit.com", &[""]),
    ("googleadservices.com", &["/pagead"]),
];
/// These give each country or region a subdomain.
const PASSING_DOMAINS: &[&str] = &[".search.yahoo.com", ".safelinks.protection.outlook.com"];

fn is_site(site: &str, pattern: &str) -> bool {
    let Some(name) = pattern.strip_suffix('*') else { return site == pattern };
    site.strip_prefix(name).is_some_and(|ending| match ending.split_once('.') {
        Some((second, country)) => matches!(second, "co" | "com") && country.len() == 2,
        None => ending == "com" || ending.len() == 2,
    })
}

pub fn is_results_or_redirect(url: &Url) -> bool {
    let site = site_of(url);
    let is_under = |path: &&str| match *path {
        "?" => url.path() == "/" && url.query_pairs().any(|(name, _)| name == "q"),
        path => url
            .path()
            .strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
    };
    PASSING_DOMAINS.iter().any(|domain| site.ends_with(domain))
        || PASSING_PAGES
            .iter()
            .any(|(pattern, paths)| is_site(site, pattern) && paths.iter().any(is_under))
}
