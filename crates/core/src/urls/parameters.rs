//! Query parameters: which are noise, and how the rest compare.
//!
//! They are handled as written. Decoding would merge addresses whose bytes are not UTF-8.

use crate::secrets::mask_keys;

const TRACKING_PREFIXES: &[&str] = &["utm_", "pk_", "mtm_", "hsa_", "_hs", "__hs", "vero_", "oly_"];
#[rustfmt::skip]
const TRACKING: &[&str] = &[
    "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid", "srsltid",
    "_ga", "_gl", "fbclid", "mibextid", "igshid", "igsh", "yclid", "ysclid", "_openstat",
    "mc_cid", "mc_eid", "msclkid", "twclid", "ttclid", "li_fat_id", "mkt_tok", "rb_clickid",
    "s_cid", "ref_src", "ref_url", "wickedid", "irclickid", "epik", "sc_cid", "guccounter",
];
#[rustfmt::skip]
const CREDENTIALS: &[&str] = &[
    "password", "passwd", "pwd", "access_token", "id_token", "refresh_token", "auth_token",
    "oauth_token", "oauth_verifier", "private_token", "client_secret", "api_key", "apikey",
    "api-key", "jwt", "jsessionid", "phpsessid", "sessionid", "session_token", "samlresponse",
    "x-amz-signature", "x-amz-credential", "x-amz-security-token", "x-goog-signature",
    "x-goog-credential",
];
/// These also name ordinary things (`?token=ETH`), so only a long value counts.
const CREDENTIALS_WHEN_LONG: &[&str] =
    &["token", "auth", "secret", "sig", "signature", "reset_token"];
const LONG_VALUE: usize = 16;

fn pairs(list: &str) -> impl Iterator<Item = (&str, String, &str)> {
    list.split('&').filter(|pair| !pair.is_empty()).map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (pair, one_spelling(name).to_ascii_lowercase(), value)
    })
}

fn is_tracking(name: &str) -> bool {
    TRACKING.contains(&name) || TRACKING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Makes the test for one list, since OAuth's `code` is known only by the `state` beside it.
fn credential_test(list: &str) -> impl Fn(&str, &str) -> bool + use<> {
    let oauth = pairs(list).any(|(_, name, _)| name == "state");
    move |name, value| {
        let suspect = CREDENTIALS_WHEN_LONG.contains(&name) || (oauth && name == "code");
        CREDENTIALS.contains(&name)
            || (suspect && value.len() >= LONG_VALUE)
            || mask_keys(value) != value
    }
}

pub fn holds_credential(list: &str) -> bool {
    let is_credential = credential_test(list);
    pairs(list).any(|(_, name, value)| is_credential(&name, value))
}

/// `None` when nothing is left.
pub fn without_noise(list: &str) -> Option<String> {
    let is_credential = credential_test(list);
    let kept: Vec<&str> = pairs(list)
        .filter(|(_, name, value)| !is_tracking(name) && !is_credential(name, value))
        .map(|(pair, ..)| pair)
        .collect();
    (!kept.is_empty()).then(|| kept.join("&"))
}

pub fn sorted(list: &str) -> String {
    let mut pairs: Vec<String> =
        list.split('&').map(|pair| one_spelling(&pair.replace('+', "%20"))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs.join("&")
}

/// Undoes needless escapes and writes the others in upper case, as RFC 3986 section 6.2.2 allows.
pub fn one_spelling(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut spelled = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let digits =
            piece.get(..2).filter(|two| two.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|two| u8::from_str_radix(two, 16).ok()) {
            Some(byte) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                spelled.push(char::from(byte));
                spelled.push_str(&piece[2..]);
            }
            Some(byte) => spelled.push_str(&format!("%{byte:02X}{}", &piece[2..])),
            None => spelled.push_str(&format!("%{piece}")),
        }
    }
    spelled
}
