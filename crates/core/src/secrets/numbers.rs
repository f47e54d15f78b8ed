//! Card numbers and IBANs, known by their issuer or country, their length and their check digits.

use std::ops::{Range, RangeInclusive};

/// The first four digits, and the lengths that the issuer uses.
#[rustfmt::skip]
const ISSUERS: &[(RangeInclusive<u32>, &[usize])] = &[
    (4000..=4999, &[16, 19]),                                            // Visa
    (5100..=5599, &[16]), (2221..=2720, &[16]),                          // Mastercard
    (3400..=3499, &[15]), (3700..=3799, &[15]),                          // American Express
    (3000..=3059, &[14, 16]), (3600..=3699, &[14, 16]), (3800..=3999, &[14, 16]), // Diners Club
    (3528..=3589, &[16]), (2200..=2204, &[16]), (9792..=9792, &[16]),    // JCB, Mir, Troy
    (6011..=6011, &[16]), (6440..=6599, &[16]), (6200..=6299, &[16, 19]), // Discover, UnionPay
    (5018..=5099, &[16]), (5600..=5899, &[16]), (6020..=6099, &[16]),    // Maestro, RuPay, Elo
    (6300..=6399, &[16]), (6700..=6799, &[16, 19]), (8100..=8171, &[16]),
];

/// The length of an IBAN, and the countries that use it.
#[rustfmt::skip]
const COUNTRIES: &[(usize, &str)] = &[
    (15, "NO"), (16, "BE"), (18, "DK FI FK FO GL NL SD"), (19, "MK SI"),
    (20, "AT BA EE KZ LT LU MN XK"), (21, "CH HR LI LV"), (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ OM SO TL"), (24, "AD CZ ES MD PK RO SA SE SK TN VG"), (25, "LY PT ST"),
    (26, "IR IS TR"), (27, "BI DJ FR GR IT MC MR SM"), (28, "AL AZ BY CY DO GT HN HU LB NI PL SV"),
    (29, "BR EG PS QA UA"), (30, "JO KW MU YE"), (31, "MT SC"), (32, "LC"), (33, "RU"),
];

/// Far enough back to see that a word is an address, and bounded so that the search stays linear.
const LOOK_BACK_BYTES: usize = 200;

fn is_gap(sign: char) -> bool {
    matches!(
        sign,
        ' ' | '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' | '-' | '\u{2010}'..='\u{2013}'
    )
}

/// Every card number and IBAN in `text`, in order.
pub fn account_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Both have a digit within their first three characters.
        while let Some(skipped) = bytes[at..].iter().position(u8::is_ascii_digit) {
            let digit = at + skipped;
            let found = card(text, digit).or_else(|| iban(text, digit.checked_sub(2)?));
            let word =
                || bytes[digit..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            at = found.as_ref().map_or_else(|| digit + word(), |found| found.end);
            if found.is_some() {
                return found;
            }
        }
        None
    })
}

pub fn holds_account(text: &str) -> bool {
    account_numbers(text).next().is_some()
}

/// `length` characters from `start`, with single gaps between them: the characters, the size of
/// each group, and where they end.
fn grouped(
    text: &str,
    start: usize,
    length: usize,
    fits: fn(&char) -> bool,
) -> Option<(String, Vec<usize>, usize)> {
    let (mut signs, mut groups) = (String::new(), vec![0]);
    for (offset, sign) in text[start..].char_indices() {
        let group = groups.last_mut()?;
        if fits(&sign) {
            signs.push(sign);
            *group += 1;
        } else if is_gap(sign) && *group > 0 {
            groups.push(0);
        } else {
            break;
        }
        if signs.len() == length {
            return Some((signs, groups, start + offset + 1));
        }
    }
    None
}

fn card(text: &str, start: usize) -> Option<Range<usize>> {
    let opening = text.get(start..start + 4)?.parse().ok()?;
    let (_, lengths) = ISSUERS.iter().find(|(openings, _)| openings.contains(&opening))?;
    lengths.iter().rev().find_map(|&length| {
        let (digits, groups, end) = grouped(text, start, length, char::is_ascii_digit)?;
        let is_shaped = match groups[..] {
            // Nineteen bare digits are nearly always a 64-bit id, but for UnionPay's.
            [_] => length < 19 || digits.starts_with("62"),
            [4, 4, 4, 4] | [4, 4, 4, 4, 3] | [4, 4, 4, 2 | 3] => !in_a_row(text, start..end),
            [4, 6, 4 | 5] => true,
            _ => false,
        };
        let is_card = is_shaped && passes_luhn(&digits) && stands_alone(text, start..end);
        (is_card && !is_named_id(&text[..start])).then_some(start..end)
    })
}

fn iban(text: &str, start: usize) -> Option<Range<usize>> {
    let country = text
        .get(start..start + 2)
        .filter(|code| code.bytes().all(|byte| byte.is_ascii_alphabetic()))?;
    let is_listed = |codes: &str| codes.split(' ').any(|code| code.eq_ignore_ascii_case(country));
    let &(length, _) = COUNTRIES.iter().find(|(_, codes)| is_listed(codes))?;
    let (signs, _, end) = grouped(text, start, length, char::is_ascii_alphanumeric)?;
    let values = signs[4..].chars().chain(signs[..4].chars()).filter_map(|sign| sign.to_digit(36));
    let remainder =
        values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97);
    let digits = signs.bytes().filter(u8::is_ascii_digit).count();
    // A hash or a token can start with "de" or "Be" and two digits.
    let is_hex = end - start == length
        && signs[2..].contains(char::is_alphabetic)
        && signs.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_cased = signs == signs.to_ascii_uppercase() || signs == signs.to_ascii_lowercase();
    let is_iban = remainder == 1
        && signs.as_bytes()[3].is_ascii_digit()
        && digits * 2 >= length
        && is_cased
        && !is_hex;
    (is_iban && stands_alone(text, start..end)).then_some(start..end)
}

fn passes_luhn(digits: &str) -> bool {
    let values = digits.bytes().rev().map(|digit| u32::from(digit - b'0'));
    let weighed = values.enumerate().map(|(place, value)| value << (place % 2));
    weighed.map(|value| value / 10 + value % 10).sum::<u32>() % 10 == 0
}

/// Not part of a longer word, a decimal, a dashed id, a path or an address.
fn stands_alone(text: &str, found: Range<usize>) -> bool {
    let (before, after) = text.as_bytes().split_at(found.start);
    let after = &after[found.len()..];
    let joined_before = match before {
        [.., digit, b'.'] => digit.is_ascii_digit(),
        [.., b' ' | b'(' | b'[', b'-'] | [b'-' | b'.'] => true,
        [.., letter, b'-'] => letter.is_ascii_alphanumeric(),
        [.., last] => last.is_ascii_alphanumeric() || b"_/".contains(last),
        [] => false,
    };
    let joined_after = match after {
        [b'.' | b'-', next, ..] => next.is_ascii_alphanumeric(),
        [next, ..] => next.is_ascii_alphanumeric() || *next == b'_',
        [] => false,
    };
    let recent = &before[before.len().saturating_sub(LOOK_BACK_BYTES)..];
    let word = recent.rsplit(|byte| !byte.is_ascii_graphic() || b"\"'<>".contains(byte)).next();
    let in_address = word.is_some_and(|word| {
        word.windows(3).any(|three| three == b"://")
            || (word.contains(&b'?') && word.ends_with(b"="))
    });
    !joined_before && !joined_after && !in_address
}

/// Four-digit numbers go on before or after, as in a table of measurements. An expiry date and a
/// security code are shorter, or have a slash.
fn in_a_row(text: &str, found: Range<usize>) -> bool {
    fn groups(signs: impl Iterator<Item = char>) -> usize {
        let signs: Vec<char> = signs.take(10).collect();
        let is_group =
            |five: &&[char]| is_gap(five[0]) && five[1..].iter().all(char::is_ascii_digit);
        signs.chunks_exact(5).take_while(is_group).count()
    }
    // Two cards side by side are told from a table by both passing their check.
    let is_card = |digits: String| digits.len() == 16 && passes_luhn(&digits);
    let before: String =
        text[..found.start].chars().rev().take(20).filter(char::is_ascii_digit).collect();
    let after: String = text[found.end..].chars().take(20).filter(char::is_ascii_digit).collect();
    let beside = groups(text[..found.start].chars().rev()) + groups(text[found.end..].chars());
    beside >= 2 && !is_card(before.chars().rev().collect()) && !is_card(after)
}

/// One number in ten passes Luhn's check, so a label such as `"order_id": ` is believed.
fn is_named_id(before: &str) -> bool {
    const LABELS: &[&str] = &[
        "id",
        "ids",
        "isbn",
        "imei",
        "ean",
        "gtin",
        "seed",
        "timestamp",
        "tracking",
        "order",
        "serial",
        "hash",
    ];
    let recent = &before.as_bytes()[before.len().saturating_sub(32)..];
    let line =
        String::from_utf8_lossy(recent.rsplit(|&byte| byte == b'\n').next().unwrap_or(recent));
    let mut words =
        line.rsplit(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let label = words.find(|word| !["number", "no"].contains(&word.to_lowercase().as_str()));
    !line.to_lowercase().contains("card")
        && label.is_some_and(|label| {
            label.ends_with("Id") || LABELS.contains(&label.to_lowercase().as_str())
        })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::secrets::mask_secrets;

    const MASK: &str = "[secret removed]";

    /// Adds the check digit, by a table rather than by the arithmetic under test.
    fn card(body: &str) -> String {
        let digits = body.bytes().rev().map(|digit| usize::from(digit - b'0')).enumerate();
        let doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
        let sum: usize =
            digits.map(|(at, digit)| if at % 2 == 0 { doubled[digit] } else { digit }).sum();
        format!("{body}{}", (10 - sum % 10) % 10)
    }

    fn iban(country: &str, account: &str) -> String {
        let spelled = format!("{account}{country}00");
        let digits: String =
            spelled.chars().map(|sign| sign.to_digit(36).unwrap().to_string()).collect();
        format!("{country}{:02}{account}", 98 - digits.parse::<u128>().unwrap() % 97)
    }

    fn in_fours(number: &str, gap: &str) -> String {
        number
            .as_bytes()
            .chunks(4)
            .map(|four| str::from_utf8(four).unwrap())
            .collect::<Vec<_>>()
            .join(gap)
    }

    #[test]
    fn cards_are_found_beside_other_numbers() {
        let (visa, amex) = (in_fours(&card("453201511283036"), " "), card("37144963539843"));
        let amex = format!("{} {} {}", &amex[..4], &amex[4..10], &amex[10..]);
        for around in [
            "{} 12/28 123",
            "{} 1228",
            "1. {}",
            "{} {}",
            "Ann,{},12/28",
            "card_id: {}",
            "卡号{}。",
            "{}/12/28",
        ] {
            for number in [&visa, &amex] {
                assert_eq!(mask_secrets(&around.replace("{}", number)), around.replace("{}", MASK));
            }
        }
    }

    #[test]
    fn a_long_run_of_digits_is_read_once() {
        for piece in ["4", "4111 ", "DE44 ", "4111-"] {
            let text = piece.repeat(200_000);
            assert_eq!(mask_secrets(&text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_card_is_masked_and_a_near_miss_is_not(
            body in "4[0-9]{14}|5[1-5][0-9]{13}|3[47][0-9]{12}|6011[0-9]{11}|62[0-9]{16}",
            gap in "| |-|\u{a0}|\u{202f}|–",
            before in "|Card: |é\\(|\n",
            after in "|\\.|\\) and|, 12/28",
        ) {
            let number = card(&body);
            let text = format!("{before}{}{after}", in_fours(&number, &gap));
            prop_assert_eq!(mask_secrets(&text), format!("{before}{MASK}{after}"));
            let miss = format!("{body}{}", (number.as_bytes()[body.len()] - b'0' + 1) % 10);
            prop_assert_eq!(mask_secrets(&miss), miss.as_str());
        }

        #[test]
        fn an_iban_is_masked_and_a_near_miss_is_not(
            spelled in "DE[0-9]{18}|GB[G-Z]{4}[0-9]{14}|NL[G-Z]{4}[0-9]{10}|FR[0-9]{23}|NO[0-9]{11}|PL[0-9]{24}",
            gap in "| |\u{a0}",
        ) {
            let number = iban(&spelled[..2], &spelled[2..]);
            for written in [in_fours(&number, &gap), in_fours(&number, &gap).to_lowercase()] {
                let text = format!("IBAN:{written} BIC");
                prop_assert_eq!(mask_secrets(&text), format!("IBAN:{MASK} BIC"));
            }
            let miss = format!("{}00{}", &number[..2], &number[4..]);
            prop_assume!(&number[2..4] != "97");
            prop_assert_eq!(mask_secrets(&miss), miss.as_str());
        }

        #[test]
        fn a_valid_number_inside_something_else_is_left(
            body in "4[0-9]{14}",
            around in "0\\.N|N\\.5|https://a\\.test/\\?q=N|a\\.test/N|fN|Nf|run-N|N-2|x_N|\"orderId\": N|id=N|7N|N00",
        ) {
            let text = around.replace('N', &card(&body));
            prop_assert_eq!(mask_secrets(&text), text.as_str());
        }

        #[test]
        fn isbns_times_ids_and_hashes_are_left(
            text in "97[89]-?[0-9]{10}|1[0-9]{9,18}|20[0-9]{12,15}|4[0-9]{18}|[0-9a-f]{32,64}|[0-9]{8}(-[0-9]{4}){3}-[0-9]{12}"
        ) {
            prop_assert_eq!(mask_secrets(&text), text.as_str());
        }

        #[test]
        fn any_text_can_be_masked(text in "(4111|1111|DE|de44|[0-9]|é|\u{a0}|[ .-]){0,30}") {
            let once = mask_secrets(&text).into_owned();
            prop_assert!(once.contains(MASK) || once == text);
        }
    }
}
