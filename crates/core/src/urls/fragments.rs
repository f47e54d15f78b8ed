//! What follows `#`: a route of an app, or else a place in the page or one of its views.

use super::parameters::{holds_credential, looks_random, without_noise};

/// Left in the fragment by sharing buttons, feeds and sign-ins, and by a video's player.
const LITTER: &[&str] = &["_", "xtor", "echobox", "t"];

/// Without the words that a link asks the browser to show.
fn own_part(fragment: &str) -> &str {
    fragment.split_once(":~:").map_or(fragment, |(own, _)| own)
}

fn is_route(fragment: &str) -> bool {
    fragment.starts_with(['/', '!'])
}

/// A fragment such as `#/inbox` or `#!/plans` always names a page.
pub(super) fn route(fragment: &str, unwanted: impl Fn(&str) -> bool) -> Option<String> {
    let fragment = Some(own_part(fragment)).filter(|it| is_route(it))?;
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    match without_noise(query, unwanted) {
        Some(query) => Some(format!("{path}?{query}")),
        None => (!path.trim_matches(['/', '!']).is_empty()).then(|| path.to_owned()),
    }
}

/// Any other fragment that could name a view. Only the page's text tells whether it does.
pub(super) fn view(fragment: &str) -> Option<String> {
    let fragment = Some(own_part(fragment)).filter(|it| !is_route(it) && *it != "top")?;
    let (path, list) = match fragment.split_once('?') {
        Some(parts) => parts,
        None if fragment.contains('=') => ("", fragment),
        None => (fragment, ""),
    };
    if holds_credential(list) || holds_credential(&format!("={path}")) {
        return None;
    }
    let list = without_noise(list, |name| LITTER.contains(&name));
    let parts =
        Vec::from_iter([path].into_iter().chain(list.as_deref()).filter(|it| !it.is_empty()));
    (!parts.is_empty()).then(|| parts.join("?"))
}

/// Sites put a document's secret key there, since the server is not sent it.
pub(super) fn may_be_secret(fragment: &str) -> bool {
    fragment.split(['/', '?', '&', '=', ',', '%']).any(looks_random)
}
