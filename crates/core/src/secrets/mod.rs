//! Masks keys and tokens by their known shapes. Guessing from randomness would eat commit hashes
//! and ordinary code, so nothing is masked without a known prefix or label.

mod numbers;

use std::borrow::Cow;
use std::ops::Range;

use self::numbers::account_numbers;
pub use self::numbers::holds_account;

const MASK: &str = "[secret removed]";

/// A prefix, and the fewest token characters that follow it in a real key.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 32), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("whsec_", 24),
    ("ghp_", 30), ("gho_", 30), ("ghu_", 30), ("ghs_", 30), ("ghr_", 30), ("github_pat_", 40),
    ("glpat-", 20), ("AIza", 35), ("AQ.", 40), ("ya29.", 30), ("GOCSPX-", 24),
    ("xoxb-", 20), ("xoxp-", 20), ("xoxa-", 20), ("xoxs-", 20), ("xapp-", 20),
    ("hf_", 30), ("npm_", 36), ("pypi-", 50), ("dop_v1_", 60), ("shpat_", 32), ("SG.", 60),
    ("gsk_", 40), ("xai-", 60), ("pplx-", 40), ("r8_", 36), ("AGE-SECRET-KEY-", 50),
];
/// No key with a prefix is shorter.
const SHORTEST_KEY: usize = 20;
/// Text after which a long token is a secret, whatever its shape.
const LABELS: &[(&str, usize)] = &[("bearer", 24), ("aws_secret_access_key", 40)];

/// Masks keys, card numbers and IBANs. Linear in the text, which is copied only if it holds one.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let text = mask_keys(text);
    let (mut masked, mut copied) = (String::new(), 0);
    for number in account_numbers(&text) {
        masked.extend([&text[copied..number.start.max(copied)], MASK]);
        copied = number.end;
    }
    if copied == 0 { text } else { Cow::Owned(masked + &text[copied..]) }
}

/// Keys alone, for parts of an address, where a long number is an id.
pub fn mask_keys(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let (mut masked, mut copied, mut at) = (String::new(), 0, 0);
    // The end of the last run that held no secret; looking inside it again would be quadratic.
    let mut cleared = 0;
    while at < bytes.len() {
        let starts_word = at == 0 || !is_token_byte(bytes[at - 1]) || bytes[at] == b':';
        let secret = (starts_word && bytes[at].is_ascii_graphic())
            .then(|| secret_at(&text[at..], at >= cleared))
            .flatten();
        match secret {
            Some(secret) => {
                masked.extend([&text[copied..at + secret.start], MASK]);
                at += secret.end;
                copied = at;
            }
            None if starts_word && is_token_byte(bytes[at]) => {
                let end = at + run(&text[at..], b"").len();
                if at >= cleared && bytes.get(end) == Some(&b'.') {
                    cleared = at + run(&text[at..], b".").len();
                }
                at = end;
            }
            None => at += 1,
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn run<'a>(text: &'a str, also: &[u8]) -> &'a str {
    let length =
        text.bytes().take_while(|byte| is_token_byte(*byte) || also.contains(byte)).count();
    text[..length].trim_end_matches('.')
}

/// Placeholders (`sk-xxxx…`) and names (`sk-learn-pipeline-…`) lack a long stretch of mixed characters.
fn looks_generated(token: &str) -> bool {
    let mixed = |piece: &str| {
        let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        kinds.iter().filter(|kind| piece.as_bytes().iter().any(kind)).count() >= 2
    };
    token.split(['-', '_', '.']).any(|piece| piece.len() >= 8 && mixed(piece))
}

fn secret_at(text: &str, dotted: bool) -> Option<Range<usize>> {
    match text.as_bytes()[0] {
        b':' => url_password(text),
        b'-' => private_key(text),
        _ => prefixed(text, dotted).or_else(|| labelled(text)),
    }
}

fn prefixed(text: &str, dotted: bool) -> Option<Range<usize>> {
    // Nearly every word is ruled out by this at once.
    if text.as_bytes().get(..SHORTEST_KEY)?.iter().any(u8::is_ascii_whitespace) {
        return None;
    }
    if text.starts_with("AKIA") || text.starts_with("ASIA") {
        let id = run(text, b"");
        let shaped =
            id.len() == 20 && id.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
        return shaped.then_some(0..id.len());
    }
    if dotted && text.starts_with("eyJ") {
        let token = run(text, b".");
        return (token.len() >= 40 && token.split('.').count() >= 3).then_some(0..token.len());
    }
    let &(prefix, least) = PREFIXES.iter().find(|(prefix, _)| text.starts_with(prefix))?;
    let body = run(&text[prefix.len()..], if dotted && prefix.ends_with('.') { b"." } else { b"" });
    (body.len() >= least && looks_generated(body)).then_some(0..prefix.len() + body.len())
}

fn labelled(text: &str) -> Option<Range<usize>> {
    let begins = |label: &str| {
        text.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label))
    };
    let &(label, least) = LABELS.iter().find(|(label, _)| begins(label))?;
    let gap =
        text[label.len()..].bytes().take(8).take_while(|byte| b" =:\"'".contains(byte)).count();
    if gap == 0 {
        return None;
    }
    let start = label.len() + gap;
    let token = run(&text[start..], b"./+~");
    let has_digit = token.bytes().any(|byte| byte.is_ascii_digit());
    (token.len() >= least && has_digit && looks_generated(token))
        .then_some(start..start + token.len())
}

/// The password in `scheme://user:password@host`.
fn url_password(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("://")?;
    let length = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_graphic() && !b"/?#\"'".contains(byte))
        .count();
    let (account, _) = rest[..length].rsplit_once('@')?;
    let (user, password) = account.split_once(':')?;
    let placeholder = password.is_empty() || password.starts_with(['$', '{', '<', '*', '[']);
    (!placeholder).then_some(4 + user.len()..3 + account.len())
}

/// The body of a PEM or PGP private key, also when it is cut off or quoted with `\n` escapes.
fn private_key(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("-----BEGIN ")?;
    let label = rest.bytes().take_while(|byte| byte.is_ascii_uppercase() || *byte == b' ').count();
    if !rest[..label].contains("PRIVATE KEY") {
        return None;
    }
    let body = rest[label..].strip_prefix("-----")?;
    let start = text.len() - body.len();
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let within = body.find("-----").unwrap_or(body.len());
    let closed = body[within..].starts_with("-----END");
    // Without its last line, the key ends where the long runs of base64 do.
    let mut end = 0;
    let mut length = 0;
    for (offset, byte) in body[..within].bytes().enumerate() {
        length = if is_base64(byte) { length + 1 } else { 0 };
        if length >= 40 {
            end = offset + 1;
        } else if offset > end + 200 {
            return (end > 0).then_some(start..start + end);
        }
    }
    (end > 0).then_some(start..start + if closed { within } else { end })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Built here so that no key-shaped string stands in the source.
    fn noise(length: usize) -> String {
        "q7Zr2Lm9Xc4Vb".chars().cycle().take(length).collect()
    }

    #[test]
    fn known_shapes_are_masked_and_their_surroundings_kept() {
        let mut secrets: Vec<String> =
            PREFIXES.iter().map(|(prefix, least)| format!("{prefix}{}", noise(*least))).collect();
        secrets.push(format!("sk-ant-api03-{}", noise(80)));
        secrets.push(format!("AKIA{}", noise(16).to_uppercase()));
        secrets.push(format!("eyJ{}.eyJ{}.{}", noise(20), noise(20), noise(20)));
        for secret in secrets {
            assert_eq!(mask_secrets(&format!("é KEY=\"{secret}\".")), format!("é KEY=\"{MASK}\"."));
            assert_eq!(mask_secrets(&format!("use {secret}.")), format!("use {MASK}."));
        }
        let header = format!("Authorization: Bearer {}\n", noise(30));
        assert_eq!(mask_secrets(&header), format!("Authorization: Bearer {MASK}\n"));
        assert_eq!(
            mask_secrets("postgres://app:hunter2@db/x"),
            format!("postgres://app:{MASK}@db/x")
        );
    }

    #[test]
    fn private_keys_are_masked_whole_or_cut_off() {
        let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
        let body = format!("\n{}\n{}\nAb==\n", noise(64), noise(64));
        assert_eq!(
            mask_secrets(&format!("{begin}{body}{end} ok")),
            format!("{begin}{MASK}{end} ok")
        );
        let cut = format!("{begin}\n{}\nand then it failed", noise(64));
        assert_eq!(mask_secrets(&cut), format!("{begin}{MASK}\nand then it failed"));
    }

    #[test]
    fn ordinary_code_is_untouched() {
        let code = "import sk-learn-compatible-estimator-pipeline-utilities; task-9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c \
            commit 3f786850e387550fdab836ed7e6dc881de23001b hf_hub_download_with_a_rather_long_name() \
            npm_config_registry_of_the_workspace_root_dir sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx \
            Bearer ${token} https://host:8080/a@b redis://user:${PASS}@host ASIA PACIFIC \
            if key.startswith('-----BEGIN PRIVATE KEY-----'): parse(key)";
        assert!(matches!(mask_secrets(code), Cow::Borrowed(_)), "{}", mask_secrets(code));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn masking_twice_changes_nothing_more(
            text in "(sk-|eyJ|AQ\\.|Bearer |://|:|@|\\.|é| |-----BEGIN PRIVATE KEY-----|[a-zA-Z0-9]{45}){0,10}"
        ) {
            let once = mask_secrets(&text).into_owned();
            prop_assert_eq!(mask_secrets(&once), once.as_str());
        }
    }
}
