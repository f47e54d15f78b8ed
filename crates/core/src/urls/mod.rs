//! Decides which addresses are kept, and when two are the same.

mod chats;
mod engines;
mod fallback;
mod former;
mod fragments;
mod parameters;
mod spelling;
mod threads;
mod videos;

use retrace_protocol::MAX_URL_BYTES;
use url::{Position, Url};

use self::chats::Chat;
pub use self::fallback::{fallback_key, key_behind_fallback};
pub use self::former::{former_key, former_keys};
pub use self::videos::at_second;

/// The scheme of items that have no web address.
pub const OWN_SCHEME: &str = "retrace";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Address {
    /// Equal for every spelling of one page or chat.
    pub key: String,
    /// For opening: cleaned, but with the remaining parameters exactly as the site wrote them.
    pub url: String,
    /// The host without `www.`.
    pub site: String,
    pub is_chat: bool,
    /// Each of its spellings may show another part of it.
    pub is_thread: bool,
    /// A fragment that is no route, and so is in neither `key` nor `url`.
    pub fragment: Option<String>,
}

impl Address {
    pub fn is_locus(&self) -> bool {
        self.key.starts_with("retrace:locus/")
    }

    /// The site's name and the chat's id, where the key is made of them.
    pub fn chat_id(&self) -> Option<(&str, &str)> {
        self.key.strip_prefix("chat:")?.split_once(':')
    }

    /// What it is if its fragment changes the view, and does not just scroll.
    pub fn view(&self) -> Option<Self> {
        let fragment = self.fragment.as_ref()?;
        Some(Self {
            key: format!("{}#{}", self.key, spelling::of_fragment(fragment)),
            url: format!("{}#{fragment}", self.url),
            site: self.site.clone(),
            ..Self::default()
        })
    }

    /// The keys that its item may have, the more exact first.
    pub fn keys(&self) -> impl Iterator<Item = String> + use<> {
        self.view().map(|view| view.key).into_iter().chain([self.key.clone()])
    }

    pub fn fragment_may_be_secret(&self) -> bool {
        self.fragment.as_deref().is_some_and(fragments::may_be_secret)
    }

    /// The key of another page of its site that it may only repeat: the one that its `canonical`
    /// link names, or its route without the query, which some apps use to scroll.
    pub fn original(&self, canonical: Option<&str>) -> Option<String> {
        let (page, route) = self.key.split_once('#').unwrap_or((&self.key, ""));
        if let Some((route, _)) = route.split_once('?') {
            return Some(format!("{page}#{route}"));
        }
        let named = identify(canonical?).ok()?;
        let is_near = named.site == self.site && !named.is_chat && !self.is_chat;
        Some(named.key).filter(|key| is_near && *key != self.key)
    }
}

/// Whether `key` is `original` with at most more parameters or fragment, and so is served by
/// whoever serves that.
pub fn only_adds_to(key: &str, original: &str) -> bool {
    fn parts(key: &str) -> [&str; 3] {
        let (page, fragment) = key.split_once('#').unwrap_or((key, ""));
        let (path, query) = page.split_once('?').unwrap_or((page, ""));
        [path, query, fragment]
    }
    let ([path, query, fragment], [own_path, own_query, own_fragment]) =
        (parts(key), parts(original));
    let has = |pair: &str| pair.is_empty() || query.split('&').any(|it| it == pair);
    path == own_path
        && own_query.split('&').all(has)
        && [fragment, "", fragment.split('?').next().unwrap_or("")].contains(&own_fragment)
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

/// Fails for what is no address at all, which is quicker to tell than [`identify`].
pub fn parse(spelling: &str) -> Result<Url, Refusal> {
    if spelling.len() > MAX_URL_BYTES {
        return Err(Refusal::TooLong);
    }
    Url::parse(spelling).map_err(|_| Refusal::Malformed)
}

pub fn identify(spelling: &str) -> Result<Address, Refusal> {
    identify_by(spelling, chats::recognise)
}

/// For what is stored already. Before a site was known for its chats, its front page was a page.
pub fn identify_stored(spelling: &str) -> Result<Address, Refusal> {
    identify(spelling).or_else(|_| identify_by(spelling, |_| Chat::None))
}

fn identify_by(spelling: &str, recognise: fn(&Url) -> Chat) -> Result<Address, Refusal> {
    let mut url = parse(spelling)?;
    if url.scheme() == OWN_SCHEME {
        let url = String::from(url);
        let id = url.strip_prefix("retrace:conversation/open-webui/");
        let key = id.and_then(|id| chats::self_hosted_key(&format!("/c/{id}")));
        return Ok(Address { key: key.unwrap_or_else(|| url.clone()), url, ..Address::default() });
    }
    if !matches!(url.scheme(), "http" | "https") || engines::is_results_or_redirect(&url) {
        return Err(Refusal::NeverKept);
    }
    let chat = recognise(&url);
    let is_chat = !matches!(chat, Chat::None | Chat::SelfHosted { .. });
    let chat_key = match chat {
        Chat::Temporary => return Err(Refusal::NeverKept),
        Chat::Saved { key, host } => {
            url.set_host(Some(host)).map_err(|_| Refusal::Malformed)?;
            url.set_query(None);
            url.set_fragment(None);
            Some(key)
        }
        Chat::SelfHosted { key } => Some(key),
        Chat::None | Chat::Possible => None,
    };
    let video_key = videos::key_of(&url);
    if let Some(key) = video_key.as_ref().filter(|_| matches!(site_of(&url), "youtu.be" | "dai.ly"))
    {
        // These only redirect, and rules and filters must see the site that they lead to.
        url = Url::parse(&key.replacen("//", "//www.", 1)).map_err(|_| Refusal::Malformed)?;
    }
    let thread = threads::recognise(&url).filter(|_| !is_chat);
    let is_thread = thread.is_some();
    let thread_key = thread.and_then(|thread| thread.widen(&mut url));
    let fragment =
        url.fragment().filter(|_| video_key.is_none() && !is_chat).and_then(fragments::view);
    clean(&mut url, video_key.is_some());
    Ok(Address {
        fragment,
        is_chat,
        is_thread,
        key: chat_key.or(video_key).or(thread_key).unwrap_or_else(|| key_of(&url)),
        site: site_of(&url).to_owned(),
        url: url.into(),
    })
}

/// The address that opens a thread at the post with this number, where its site has one.
pub fn at_post(spelling: &str, number: u32) -> Option<String> {
    let mut url = Url::parse(&identify(spelling).ok()?.url).ok()?;
    threads::recognise(&url).filter(|thread| thread.counts_posts() && number > 1)?;
    url.path_segments_mut().ok()?.pop_if_empty().push(&number.to_string());
    Some(url.into())
}

/// The spelling as the browser's history holds it, unless that would keep a credential.
pub fn is_safe_to_keep(spelling: &str) -> bool {
    let Ok(url) = Url::parse(spelling) else { return false };
    let fragment = url.fragment().unwrap_or("");
    let lists = [url.query().unwrap_or(""), fragment.split_once('?').map_or(fragment, |at| at.1)];
    url.username().is_empty()
        && url.password().is_none()
        && without_session(url.path()) == url.path()
        && !lists.into_iter().any(parameters::holds_credential)
}

pub(crate) fn site_of(url: &Url) -> &str {
    let host = url.host_str().unwrap_or("").trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

fn without_session(path: &str) -> &str {
    const START: &str = ";jsessionid=";
    let starts = |at: &usize| {
        path.get(*at..at + START.len()).is_some_and(|it| it.eq_ignore_ascii_case(START))
    };
    &path[..path.match_indices(';').map(|(at, _)| at).find(starts).unwrap_or(path.len())]
}

fn clean(url: &mut Url, is_keyed_video: bool) {
    // Neither can fail on an http URL.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    if without_session(url.path()) != url.path() {
        let path = without_session(url.path()).to_owned();
        url.set_path(&path);
    }
    if let Some(query) = url.query() {
        let playback = videos::playback_parameters(url, is_keyed_video);
        let query = parameters::without_noise(query, |name| playback.contains(&name));
        url.set_query(query.as_deref());
    }
    let route = url.fragment().and_then(|fragment| fragments::route(fragment, |_| false));
    url.set_fragment(route.as_deref());
}

fn key_of(url: &Url) -> String {
    let (port, path) =
        (&url[Position::AfterHost..Position::BeforePath], spelling::of_path(url.path()));
    let mut key = ["https://", site_of(url), port, &path].concat();
    if let Some(query) = url.query() {
        key.extend(["?", &spelling::of_query(query)]);
    }
    if let Some(route) = url.fragment() {
        key.extend(["#", &spelling::of_fragment(route)]);
    }
    key
}

#[cfg(test)]
mod tests;
