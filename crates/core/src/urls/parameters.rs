//! Query parameters: which are trackers or credentials, and so no part of a page's address.
//!
//! A name alone decides only where nothing else is called that. Dropping a page's own id would
//! make two pages one, and its address would open neither.

use super::spelling;
use crate::secrets::mask_keys;

#[rustfmt::skip]
pub(super) const TRACKING: &[&str] = &[
    "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid", "srsltid",
    "_ga", "_gl", "fbclid", "mibextid", "igshid", "igsh", "yclid", "ysclid", "_openstat",
    "mc_cid", "mc_eid", "msclkid", "twclid", "ttclid", "li_fat_id", "mkt_tok", "rb_clickid",
    "s_cid", "ref_src", "ref_url", "wickedid", "irclickid", "epik", "sc_cid", "guccounter",
];
#[rustfmt::skip]
const MATOMO: &[&str] = &[
    "campaign", "cpn", "kwd", "keyword", "term", "source", "medium", "content", "cid", "vid",
    "group", "placement", "abe", "abv",
];
/// A prefix, and the names that its tracker makes with it.
#[rustfmt::skip]
pub(super) const TRACKING_FAMILIES: &[(&str, &[&str])] = &[
    ("pk_", MATOMO),
    ("mtm_", MATOMO),
    ("hsa_", &["acc", "cam", "grp", "ad", "src", "tgt", "kw", "mt", "net", "ver", "la", "ol"]),
    ("_hs", &["enc", "mi"]),
    ("__hs", &["sc", "tc", "fp"]),
    ("vero_", &["conv", "id"]),
    ("oly_", &["anon_id", "enc_id"]),
];
/// After `utm_`, these give a place on a map.
const MAP_GRID: &[&str] = &["zone", "easting", "northing", "x", "y", "e", "n"];
/// With a small number, these may be a category or a row of the site's own.
const ALSO_IDS: &[&str] = &["s_cid", "sc_cid", "epik", "pk_cid", "pk_vid", "vero_id"];
const SMALL_NUMBER_DIGITS: usize = 5;
#[rustfmt::skip]
const CREDENTIALS: &[&str] = &[
    "password", "passwd", "pwd", "access_token", "id_token", "refresh_token", "auth_token",
    "oauth_token", "oauth_verifier", "private_token", "client_secret", "api_key", "apikey",
    "api-key", "jwt", "jsessionid", "phpsessid", "session_token", "samlresponse",
    "x-amz-signature", "x-amz-credential", "x-amz-security-token", "x-goog-signature",
    "x-goog-credential",
];
/// These also name ordinary things (`?token=ETH`), so only a long value counts.
const CREDENTIALS_WHEN_LONG: &[&str] =
    &["token", "auth", "secret", "sig", "signature", "reset_token"];
const LONG_VALUE: usize = 16;
/// Conferences, courses and parliaments have sessions too.
pub(super) const SESSION: &str = "sessionid";
/// From this length on, letters and digits that keep changing places were drawn at random.
const SHORTEST_RANDOM: usize = 10;

/// One `name=value` of a list.
struct Parameter<'a> {
    written: &'a str,
    /// In lower case.
    name: String,
    value: &'a str,
}

fn parameters(list: &str) -> impl Iterator<Item = Parameter<'_>> {
    list.split('&').filter(|written| !written.is_empty()).map(|written| {
        let (name, value) = written.split_once('=').unwrap_or((written, ""));
        Parameter { written, name: spelling::of_name(name).to_ascii_lowercase(), value }
    })
}

/// Whether it is too long or too jumbled for a number, a code or words that a person chose.
pub(super) fn looks_random(value: &str) -> bool {
    let turns = |part: &[u8]| {
        part.windows(2).filter(|it| it[0].is_ascii_digit() != it[1].is_ascii_digit()).count()
    };
    let parts = || value.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let is_word = |part: &[u8]| part.len() < LONG_VALUE && turns(part) <= 1;
    let is_worded = parts().all(is_word) && value.bytes().any(|byte| byte.is_ascii_alphabetic());
    (value.len() >= LONG_VALUE && !is_worded)
        || (value.len() >= SHORTEST_RANDOM && parts().any(|part| turns(part) >= 3))
}

impl Parameter<'_> {
    fn is_tracking(&self) -> bool {
        let (name, value) = (self.name.as_str(), self.value);
        let is_small_number = (1..=SMALL_NUMBER_DIGITS).contains(&value.len())
            && value.bytes().all(|byte| byte.is_ascii_digit());
        let is_of = |&(prefix, names): &(&str, &[&str])| {
            name.strip_prefix(prefix).is_some_and(|rest| names.contains(&rest))
        };
        let is_named = name.strip_prefix("utm_").is_some_and(|rest| !MAP_GRID.contains(&rest))
            || TRACKING.contains(&name)
            || TRACKING_FAMILIES.iter().any(is_of);
        is_named && !(is_small_number && ALSO_IDS.contains(&name))
    }

    /// OAuth's `code` is known only by the `state` beside it.
    fn is_credential(&self, has_state: bool) -> bool {
        let (name, value) = (self.name.as_str(), self.value);
        let suspect = CREDENTIALS_WHEN_LONG.contains(&name) || (has_state && name == "code");
        CREDENTIALS.contains(&name)
            || (suspect && value.len() >= LONG_VALUE)
            || (name == SESSION && (value.is_empty() || looks_random(value)))
            || mask_keys(value) != value
    }
}

fn has_state(list: &str) -> bool {
    parameters(list).any(|it| it.name == "state")
}

pub(super) fn holds_credential(list: &str) -> bool {
    let has_state = has_state(list);
    parameters(list).any(|it| it.is_credential(has_state))
}

/// Also drops those that are `unwanted`. `None` when nothing is left.
pub(super) fn without_noise(list: &str, unwanted: impl Fn(&str) -> bool) -> Option<String> {
    let has_state = has_state(list);
    let stays =
        |it: &Parameter| !it.is_tracking() && !unwanted(&it.name) && !it.is_credential(has_state);
    let kept = Vec::from_iter(parameters(list).filter(stays).map(|it| it.written));
    (!kept.is_empty()).then(|| kept.join("&"))
}
