//! The keys that 0.1.0 gave. What it forgot is known only by their hashes, which cannot be remade.

use retrace_protocol::ChatSite;
use url::{Position, Url};

use super::parameters::{self, SESSION, TRACKING, TRACKING_FAMILIES};
use super::{Address, spelling, threads, without_session};

/// It went by these names alone.
fn was_noise(name: &str) -> bool {
    let mut prefixes = TRACKING_FAMILIES.iter().map(|family| family.0).chain(["utm_"]);
    name == SESSION || TRACKING.contains(&name) || prefixes.any(|it| name.starts_with(it))
}

fn spelled(text: &str) -> String {
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    spelling::unescaped(text, "%", is_unreserved).into_owned()
}

/// All that followed the path in its key.
fn ending(url: &Url) -> String {
    let mut ending = String::new();
    if let Some(query) = url.query().and_then(|it| parameters::without_noise(it, was_noise)) {
        let mut pairs = Vec::from_iter(query.replace('+', "%20").split('&').map(spelled));
        pairs.sort_unstable();
        pairs.dedup();
        ending = format!("?{}", pairs.join("&"));
    }
    let fragment = url.fragment().and_then(|it| super::fragments::route(it, was_noise));
    ending + &fragment.map_or_else(String::new, |route| format!("#{}", spelled(&route)))
}

/// The one that it gave to this very spelling of a page's address.
pub fn former_key(spelling: &str) -> Option<String> {
    let url = Url::parse(spelling).ok()?;
    let (host, path) =
        (&url[Position::BeforeHost..Position::BeforePath], without_session(url.path()));
    Some(format!("{}://{host}{}{}", url.scheme(), spelled(path), ending(&url)))
}

/// Those of `spelling`, of its `address`'s key and of the whole of a thread, with either scheme,
/// `www.` and closing slash.
pub fn former_keys(spelling: &str, address: &Address) -> Vec<String> {
    let mut keys = Vec::new();
    // It kept the chats of the optional sites as pages.
    let was_chat = address.chat_id().is_some()
        && ChatSite::at(&address.site).is_some_and(|it| !it.is_optional);
    let is_page =
        |url: &&str| !was_chat && !url.starts_with("chat:") && !url.starts_with("retrace:");
    let whole = if address.is_thread { threads::twins(&address.url) } else { Vec::new() };
    let spellings = [spelling, &address.key].into_iter().chain(whole.iter().map(String::as_str));
    for url in spellings.filter(is_page).flat_map(Url::parse) {
        let host = &url[Position::BeforeHost..Position::BeforePath];
        let (host, ending) = (host.strip_prefix("www.").unwrap_or(host), ending(&url));
        let path = spelled(without_session(url.path()));
        let open = path.strip_suffix('/').unwrap_or(&path);
        for start in ["https://", "https://www.", "http://", "http://www."] {
            keys.push(format!("{start}{host}{open}/{ending}"));
            keys.extend((!open.is_empty()).then(|| format!("{start}{host}{open}{ending}")));
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
