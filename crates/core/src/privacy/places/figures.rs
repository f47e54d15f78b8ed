//! The kinds of number that records hold: sums of money, account digits, dates, results and doses.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::secrets::mask_secrets;

fn regex(source: &str) -> Regex {
    Regex::new(&format!("(?ix){source}")).expect("the expression is valid")
}

const CURRENCY: &str = r"[$€£¥₹₩₽₺₪฿₫₴₱₦円元원]|zł|kč|руб|грн|ريال|درهم|ر\.س|\b(?:usd|eur|gbp|chf|jpy|cny|inr|krw|rub
    |cad|aud|nzd|brl|mxn|sek|nok|dkk|pln|czk|huf|ron|try|zar|sgd|hkd|idr|aed|sar|vnd|kr|rs|rp|tl|ft|lei|btc)\b";

static MONEY: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d(?:[\d.,'’]|\s\d{3}\b)*";
    regex(&format!(r"(?:{CURRENCY})\.?\s?-?{number} | {number}\s?(?:{CURRENCY})"))
});
/// Tables often leave the currency to their heading.
static CENTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:^|[\s(+−-])(?:[\d,'’]*\d\.\d\d|[\d.]*\d,\d\d)(?:$|[)+-](?:\s|$)|\s[^%])")
});
static ACCOUNT_DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:[*•●·∙x]{2,}[\s-]?|(?:^|[\s(])(?:[*•x…]|\.{3})|…|\.{3}
        |(?:ending|ends)\s(?:in\s|with\s)?|endet\sauf\s|termin\w+\s(?:en|em|par|con)\s|尾号|末尾)\d{3,6}\b",
    )
});
static LONG_NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"\d(?:[\s-]?\d){6,}"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(?:jan|feb|f[eé]v|m[aä]r|a[pbv]r|ma[iyg]|mei|ju[niíl]|aug|ago|aoû|se[pt]|o[ck]t|ott|out|nov
        |d[eéi][czs]|ene|gen|giu|lug|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)";
    regex(&format!(
        r"\b\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}\b | \b[0-3]?\d/[0-3]\d\b | \b\d\d\.\d\d\.(?:\s|$) | \d[月월]\s?\d
        | \b\d\d?(?:\.|st|nd|rd|th|\sde)?[\s-]{month} | \b{month}[a-z]{{0,6}}\.?\s\d\d?\b"
    ))
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|\D)[0-2]?\d:[0-5]\d(?:$|[^\d:])"));
static LAB_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:\b|\d)(?:(?:[mμunp]?(?:g|mol|eq|i?u|ui|ie)|k|cells|10\S{1,3})/(?:[dmμun]?l|mol)|mm\s?hg|ml/min)\b
        | (?:моль|ед|г)/[мд]?л",
    )
});
static RANGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\d[\d.,]*\s?(?:[-–—~〜]|to|bis|à|a)\s?\d[\d.,]* | (?:[<>≤≥]=?|than|under|over|below|above)\s?\d[\d.,]*",
    )
});
static VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[\s:：])\d"));
static DOSE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\d\s?(?:(?:mg|mcg|μg|ml|iu|units|micrograms?)\b|мг|毫克)(?:$|[^/])"));

#[derive(Default, Clone, Copy)]
pub struct Figures {
    pub any: bool,
    pub money: bool,
    /// A sum that is not round, such as 2,418.37. Prices and examples are round.
    pub odd_money: bool,
    /// The last digits of an account, or a whole card number or IBAN.
    pub account_digits: bool,
    pub long_number: bool,
    pub percent: bool,
    pub date: bool,
    /// One time of day, as on a message. Opening hours have two.
    pub clock: bool,
    /// A time that is not round, such as 10:41. Timetables keep to quarters of an hour.
    pub odd_clock: bool,
    pub lab_unit: bool,
    pub range: bool,
    /// A number that is not one end of a range.
    pub value: bool,
    pub dose: bool,
}

fn is_odd(sum: &str) -> bool {
    let digits: String = sum.chars().filter(char::is_ascii_digit).collect();
    digits.len() >= 3 && !["00", "99", "95", "50"].iter().any(|round| digits.ends_with(round))
}

impl Figures {
    pub fn of(line: &str) -> Self {
        let line: String = line.nfkc().flat_map(char::to_lowercase).map(western_digit).collect();
        if !line.contains(|letter: char| letter.is_ascii_digit()) {
            return Self {
                lab_unit: line.contains('/') && LAB_UNIT.is_match(&line),
                ..Self::default()
            };
        }
        let undated = DATE.replace_all(&line, " ");
        let lab_unit = LAB_UNIT.is_match(&line);
        let clock = CLOCK.find_iter(&line).count() == 1;
        let mut sums: Vec<_> = MONEY.find_iter(&line).collect();
        if sums.is_empty() && !lab_unit {
            sums.extend(CENTS.find_iter(&line));
        }
        Self {
            any: true,
            money: !sums.is_empty(),
            odd_money: sums.iter().any(|sum| is_odd(sum.as_str())),
            account_digits: ACCOUNT_DIGITS.is_match(&line),
            long_number: LONG_NUMBER.is_match(&undated),
            percent: line.contains('%'),
            date: undated != line,
            clock,
            odd_clock: clock
                && ![":00", ":15", ":30", ":45"].iter().any(|round| line.contains(round)),
            lab_unit,
            range: RANGE.is_match(&undated),
            value: VALUE.is_match(&RANGE.replace_all(&undated, " ")),
            dose: DOSE.is_match(&line),
        }
    }
}

fn western_digit(letter: char) -> char {
    let zero =
        ['٠', '۰', '०'].into_iter().find(|&zero| (letter as u32).wrapping_sub(zero as u32) < 10);
    zero.and_then(|zero| char::from_digit(letter as u32 - zero as u32, 10)).unwrap_or(letter)
}

/// What an app puts in its title after announcing a message.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(\b(?:says|said|wrote|writes|schreibt|dice|écrit|message(?:d\syou|\sfrom\s[^:]{1,60})?)\s?:\s|:\s["“„«]).+"#,
    )
});

/// For a page of which only the title is kept: takes out sums, account digits and quoted messages.
pub fn mask_private_title(title: &str) -> String {
    let mut title = MESSAGE.replace(&mask_secrets(title), "${1}…").into_owned();
    for figure in [&ACCOUNT_DIGITS, &MONEY, &LONG_NUMBER] {
        let hide = |found: &regex_lite::Captures| -> String {
            let is_date =
                found[0].len() == 10 && DATE.find(&found[0]).is_some_and(|date| date.len() == 10);
            found[0]
                .chars()
                .map(|sign| if sign.is_ascii_digit() && !is_date { '•' } else { sign })
                .collect()
        };
        if let Cow::Owned(masked) = figure.replace_all(&title, hide) {
            title = masked;
        }
    }
    title
}
