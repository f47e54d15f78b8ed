//! Decides which addresses are kept, and when two are the same.

mod chats;
mod engines;
mod parameters;

use retrace_protocol::MAX_URL_BYTES;
use url::{Position, Url};

use self::chats::Chat;

/// The scheme of items that have no web address.
pub const OWN_SCHEME: &str = "retrace";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// Equal for every spelling of one page or chat.
    pub key: String,
    /// For opening: cleaned, but with the remaining parameters exactly as the site wrote them.
    pub url: String,
    /// The host without `www.`.
    pub site: String,
    pub is_chat: bool,
}

impl Address {
    pub fn is_locus(&self) -> bool {
        self.key.starts_with("retrace:locus/")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("is not an absolute URL")]
    Malformed,
    #[error("is longer than {MAX_URL_BYTES} bytes")]
    TooLong,
    #[error("is a search, redirect, browser or local page, or a blank or temporary chat")]
    NeverKept,
}

pub fn identify(spelling: &str) -> Result<Address, Refusal> {
    if spelling.len() > MAX_URL_BYTES {
        return Err(Refusal::TooLong);
    }
    let mut url = Url::parse(spelling).map_err(|_| Refusal::Malformed)?;
    if url.scheme() == OWN_SCHEME {
        let url = String::from(url);
        return Ok(Address { key: url.clone(), url, site: String::new(), is_chat: false });
    }
    if !matches!(url.scheme(), "http" | "https") || engines::is_results_or_redirect(&url) {
        return Err(Refusal::NeverKept);
    }
    let chat = chats::recognise(&url);
    let is_chat = !matches!(chat, Chat::None);
    let chat_key = match chat {
        Chat::Temporary => return Err(Refusal::NeverKept),
        Chat::Saved { key, host } => {
            url.set_host(Some(host)).map_err(|_| Refusal::Malformed)?;
            url.set_query(None);
            url.set_fragment(None);
            Some(key)
        }
        Chat::None | Chat::Possible => None,
    };
    clean(&mut url);
    Ok(Address {
        is_chat,
        key: chat_key.unwrap_or_else(|| key_of(&url)),
        site: site_of(&url).to_owned(),
        url: url.into(),
    })
}

/// The spelling as the browser's history holds it, unless that would keep a credential.
pub fn is_safe_to_keep(spelling: &str) -> bool {
    let Ok(url) = Url::parse(spelling) else { return false };
    let fragment = url.fragment().unwrap_or("");
    let lists = [url.query().unwrap_or(""), fragment.split_once('?').map_or(fragment, |at| at.1)];
    url.username().is_empty()
        && url.password().is_none()
        && session_in(url.path()).is_none()
        && !lists.into_iter().any(parameters::holds_credential)
}

pub(crate) fn site_of(url: &Url) -> &str {
    let host = url.host_str().unwrap_or("").trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

fn session_in(path: &str) -> Option<usize> {
    path.to_ascii_lowercase().find(";jsessionid=")
}

fn clean(url: &mut Url) {
    // Neither can fail on an http URL.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    if let Some(at) = session_in(url.path()) {
        let path = url.path()[..at].to_owned();
        url.set_path(&path);
    }
    let query = url.query().and_then(parameters::without_noise);
    url.set_query(query.as_deref());
    let route = url.fragment().and_then(hash_route);
    url.set_fragment(route.as_deref());
}

/// A fragment such as `#/inbox` or `#!/plans` names a page rather than a place in one.
fn hash_route(fragment: &str) -> Option<String> {
    let fragment = fragment.split(":~:").next()?;
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    if !path.starts_with(['/', '!']) {
        return None;
    }
    match parameters::without_noise(query) {
        Some(query) => Some(format!("{path}?{query}")),
        None => (!path.trim_matches(['/', '!']).is_empty()).then(|| path.to_owned()),
    }
}

fn key_of(url: &Url) -> String {
    let mut key = url[..Position::BeforePath].to_owned() + &parameters::one_spelling(url.path());
    if let Some(query) = url.query() {
        key = format!("{key}?{}", parameters::sorted(query));
    }
    if let Some(route) = url.fragment() {
        key = format!("{key}#{}", parameters::one_spelling(route));
    }
    key
}

#[cfg(test)]
mod tests;
