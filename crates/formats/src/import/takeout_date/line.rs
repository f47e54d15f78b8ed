//! Splits a written date into its numbers and words, in any language. The build script reads each
//! locale's sample dates with this too, so both agree on what a word is.

/// When a word occurs: a bit for each month, then one for each half of the day.
pub const ANY_MONTH: u16 = (1 << 12) - 1;
pub const MORNING: u16 = 1 << 12;
pub const AFTERNOON: u16 = 1 << 13;

pub struct Line {
    /// Hour, minute and second.
    pub clock: [u32; 3],
    /// The other numbers, in order.
    pub numbers: Vec<u32>,
    /// A full stop follows the first of them.
    pub dotted: bool,
    /// In lower case and without full stops.
    pub words: Vec<String>,
}

struct Number<'a> {
    digits: &'a str,
    /// The text up to the next number.
    after: &'a str,
}

impl Line {
    /// `None` without a time to the second.
    pub fn read(text: &str) -> Option<Self> {
        let text = plain(text);
        let mut numbers = numbers(&text);
        let at = numbers.windows(3).rposition(is_clock)?;
        let value = |number: &Number| number.digits.parse().unwrap_or(u32::MAX);
        let clock = [0, 1, 2].map(|part| value(&numbers[at + part]));
        numbers.drain(at..at + 3);
        Some(Self {
            clock,
            dotted: numbers.first()?.after.starts_with('.'),
            numbers: numbers.iter().map(value).collect(),
            words: words(&text.to_lowercase()),
        })
    }
}

/// With ASCII digits, ordinary spaces and no marks of writing direction.
pub fn plain(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' => None,
        '−' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        // Unicode puts each script's ten digits in a row.
        _ if c.is_numeric() && !c.is_ascii() => {
            let is_digit =
                |back: &u32| char::from_u32(c as u32 - back).is_some_and(char::is_numeric);
            char::from_digit((1..10).take_while(is_digit).count() as u32, 10)
        }
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect()
}

pub fn is_in_word(c: char) -> bool {
    c.is_ascii_alphabetic() || !(c.is_ascii() || "،’‘".contains(c))
}

fn numbers(text: &str) -> Vec<Number<'_>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut rest, mut numbers) = (text.trim_start_matches(|c| !is_digit(c)), Vec::new());
    while !rest.is_empty() {
        let (digits, more) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let (after, more) = more.split_at(more.find(is_digit).unwrap_or(more.len()));
        numbers.push(Number { digits, after });
        rest = more;
    }
    numbers
}

fn is_clock(three: &[Number]) -> bool {
    let [hour, minute, second] = three else { return false };
    hour.digits.len() <= 2
        && [minute, second].iter().all(|part| part.digits.len() == 2)
        && matches!((hour.after, minute.after), (":", ":") | (".", ".") | (" h ", " min "))
}

fn words(text: &str) -> Vec<String> {
    // "p. m." is one word, while Chinese puts no space after the characters that end a number.
    let text = text.replace(". m.", "m ").replace('.', "");
    let pieces = text.split(|c| !is_in_word(c));
    let words = pieces.flat_map(|piece| piece.split_inclusive(['年', '月', '日']));
    words.map(str::to_owned).collect()
}
