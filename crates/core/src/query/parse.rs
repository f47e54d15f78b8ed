//! Cuts a query into pieces and joins the ones that `OR` links.

use std::cmp::Reverse;
use std::ops::Range;

use retrace_protocol::{Kind, Role, Time};
use url::Url;

use super::calendar::Calendar;
use super::dates::Date;
use super::units::words_in;
use super::vocabulary::{self, Sense};
use super::{Choice, Condition, Query, Wording};
use crate::text;

/// Keyboards and word processors turn `"` into these.
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const MAX_DATE_WORDS: usize = 8;
const OPERATORS: [&str; 9] =
    ["after", "before", "from", "is", "project", "room", "site", "tag", "title"];
/// People bring these from other search boxes.
const OPERATORS_ELSEWHERE: [&str; 12] = [
    "date", "domain", "ext", "filetype", "in", "intitle", "inurl", "kind", "on", "since", "type",
    "until",
];
const MAX_MISREAD: usize = 2;

struct Placed {
    piece: Piece,
    negated: bool,
    range: Range<usize>,
}

enum Piece {
    Text(Wording),
    Filter(Condition),
    From(Role),
    Pdf,
    Or,
}

pub fn parse(text: &str, calendar: &Calendar) -> Query {
    let pieces = pieces(text, calendar);
    let misread =
        pieces.iter().filter(|it| matches!(it.piece, Piece::Text(_)) && is_misread(text, it));
    let mut misread = Vec::from_iter(misread.map(|it| text[it.range.clone()].to_owned()));
    misread.truncate(MAX_MISREAD);
    misread.dedup();
    Query { misread, ..join(pieces.into_iter().map(|it| (it.piece, it.negated)).collect()) }
}

/// Where the words are that have no quotes, sign or operator.
pub(super) fn plain_stretches(text: &str, calendar: &Calendar) -> Vec<Range<usize>> {
    let is_plain = |it: &Placed| match &it.piece {
        Piece::Text(wording) => wording.text == text[it.range.clone()],
        _ => false,
    };
    pieces(text, calendar).into_iter().filter(is_plain).map(|it| it.range).collect()
}

fn pieces(text: &str, calendar: &Calendar) -> Vec<Placed> {
    let mut pieces = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let negated = is_exclusion(rest);
        let (piece, after) = piece(&rest[usize::from(negated)..], calendar);
        let range = text.len() - rest.len()..text.len() - after.len();
        pieces.push(Placed { piece, negated, range });
        rest = after.trim_start();
    }
    pieces
}

/// An operator's name with nothing typed after it yet is no mistake.
fn is_misread(text: &str, placed: &Placed) -> bool {
    let written = text[placed.range.clone()].trim_start_matches('-');
    let Some((name, value)) = written.split_once(':') else { return false };
    let is_among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    let is_title = matches!(&placed.piece, Piece::Text(wording) if wording.in_title);
    let is_unfinished = value.is_empty() && text[placed.range.end..].trim().is_empty();
    !is_title
        && !is_unfinished
        && !value.starts_with(':')
        && (is_among(&OPERATORS) || is_among(&OPERATORS_ELSEWHERE) && !value.is_empty())
}

/// `--force` and `-1` are things people look for, not exclusions.
fn is_exclusion(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| {
        let (value, quoted, _) = value(rest);
        (quoted || value.starts_with(char::is_alphabetic)) && text::words(value).next().is_some()
    })
}

fn piece<'a>(text: &'a str, calendar: &Calendar) -> (Piece, &'a str) {
    operator(text, calendar).unwrap_or_else(|| match value(text) {
        ("OR", false, rest) => (Piece::Or, rest),
        // The sign keeps a word from being read as a hint.
        (value, false, rest) if value.len() > 1 && value.starts_with('+') => {
            (wording(&value[1..], false, false, rest), rest)
        }
        (value, quoted, rest) => (wording(value, quoted, false, rest), rest),
    })
}

fn wording(text: &str, quoted: bool, in_title: bool, rest: &str) -> Piece {
    let unfinished = !quoted && rest.is_empty();
    Piece::Text(Wording { text: text.to_owned(), quoted, in_title, unfinished })
}

/// The text up to the closing quote or the next space, whether it was quoted, and what follows.
fn value(text: &str) -> (&str, bool, &str) {
    if let Some((inside, rest)) = text.strip_prefix(QUOTES).and_then(|open| open.split_once(QUOTES))
    {
        return (inside, true, rest);
    }
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, false, rest)
}

/// Like [`value`], for a quoted name that has quotes of its own, in pairs or after a backslash.
fn quoted_name(text: &str) -> Option<(&str, bool, &str)> {
    let inside = text.strip_prefix(QUOTES)?;
    let mut depth = 0;
    for (at, quote) in inside.match_indices(QUOTES) {
        let (before, after) = (&inside[..at], &inside[at + quote.len()..]);
        let starts_word = after.starts_with(|c: char| !c.is_whitespace() && !QUOTES.contains(&c));
        if before.ends_with('\\') {
            continue;
        } else if starts_word && (at == 0 || before.ends_with([' ', '('])) {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            return Some((before, true, after));
        }
    }
    None
}

/// Whether `typed`, after `tag:`, `room:` or `project:`, means `name`. Case and quotes do not count.
pub fn means_name(typed: &str, name: &str) -> bool {
    let bare = |name: &str| name.replace("\\\"", "").replace(QUOTES, "").trim().to_lowercase();
    bare(typed) == bare(name)
}

fn operator<'a>(text: &'a str, calendar: &Calendar) -> Option<(Piece, &'a str)> {
    let (name, argument) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let name = name.to_ascii_lowercase();
    let argument = argument.strip_prefix(':')?;
    // Only these can tell their value from the next word of a sentence.
    let may_have_space = matches!(name.as_str(), "after" | "before" | "is" | "from")
        || name == "site" && value(argument.trim_start()).0.contains('.');
    let argument = if may_have_space { argument.trim_start() } else { argument };
    let is_label = matches!(name.as_str(), "tag" | "room" | "project");
    let label = quoted_name(argument).filter(|_| is_label);
    let (value, quoted, mut rest) = label.unwrap_or_else(|| value(argument));
    let value = value.trim();
    if value.is_empty() || (value.starts_with(QUOTES) && !quoted) {
        return None;
    }
    let mut date = || {
        let (time, after) = if quoted {
            (leading_date(value, calendar).filter(|(_, more)| more.is_empty())?.0, rest)
        } else {
            leading_date(argument, calendar)?
        };
        rest = after;
        Some(time)
    };
    let piece = match name.as_str() {
        "before" => Piece::Filter(Condition::Before(date()?)),
        "after" => Piece::Filter(Condition::After(date()?)),
        "site" => Piece::Filter(Condition::Site(host(value)?)),
        "is" => kind(value)?,
        "tag" => Piece::Filter(Condition::Tag(value.to_owned())),
        "room" => Piece::Filter(Condition::Room(value.to_owned())),
        "project" => Piece::Filter(Condition::Project(value.to_owned())),
        "from" => Piece::From(role(value)?),
        "title" => wording(value, quoted, true, rest),
        _ => return None,
    };
    Some((piece, rest))
}

/// The start of the longest date that `text` begins with, so `after:last week` needs no quotes.
fn leading_date<'a>(text: &'a str, calendar: &Calendar) -> Option<(Time, &'a str)> {
    let read = |text: &str| {
        let words = Vec::from_iter(words_in(text, 0..text.len()).take(MAX_DATE_WORDS));
        let dates = vocabulary::languages(&words).into_iter().filter_map(|language| {
            let terms = vocabulary::terms(&words, language);
            let lead = terms.iter().take_while(|term| term.is(Sense::When)).count();
            let date = Date::leading(&terms[lead..], calendar)?;
            Some((terms[lead + date.length - 1].words.last()?.range.end, date.start))
        });
        dates.min_by_key(|&(end, _)| Reverse(end))
    };
    // As in `last-week`.
    let (end, start) = read(text).or_else(|| read(&text.replace(['-', '_'], " ")))?;
    let rest = text[end..].trim_start_matches([',', '.']);
    (rest.is_empty() || rest.starts_with(char::is_whitespace))
        .then(|| (calendar.midnight(start), rest))
}

/// Takes a pasted address as well as a bare host.
fn host(value: &str) -> Option<String> {
    let address = value.split_once("://").map_or(value, |(_, address)| address);
    let url = Url::parse(&format!("https://{}", address.trim_start_matches(['*', '.']))).ok()?;
    let host = url.host_str()?;
    Some(host.strip_prefix("www.").unwrap_or(host).to_owned())
}

fn kind(value: &str) -> Option<Piece> {
    Some(Piece::Filter(match value.to_ascii_lowercase().as_str() {
        "page" => Condition::Is(Kind::Page),
        "chat" | "conversation" => Condition::Is(Kind::Conversation),
        "locus" | "note" => Condition::Is(Kind::Locus),
        "visit" => Condition::Is(Kind::Visit),
        "article" => Condition::Article,
        "video" => Condition::Video,
        "pdf" => return Some(Piece::Pdf),
        _ => return None,
    }))
}

fn role(value: &str) -> Option<Role> {
    match value.to_ascii_lowercase().as_str() {
        "me" => Some(Role::User),
        "ai" => Some(Role::Assistant),
        _ => None,
    }
}

fn join(pieces: Vec<(Piece, bool)>) -> Query {
    let mut query = Query::default();
    let mut pieces = pieces.into_iter().peekable();
    // Whether the last piece was text or a filter that an `OR` could extend.
    let (mut open_text, mut open_filter, mut linked) = (false, false, false);
    while let Some((piece, negated)) = pieces.next() {
        let extends = std::mem::take(&mut linked);
        let (was_text, was_filter) = (open_text, open_filter);
        (open_text, open_filter) = (false, false);
        match piece {
            Piece::Or => {
                linked = !negated
                    && match pieces.peek() {
                        Some((Piece::Text(_), false)) => was_text,
                        Some((Piece::Filter(_), false)) => was_filter,
                        _ => false,
                    };
                if !linked {
                    let text = "OR".to_owned();
                    let or = Wording { text, quoted: false, in_title: false, unfinished: false };
                    add(&mut query.clauses, or, negated, false);
                }
            }
            Piece::Text(wording) if wording.text.trim().is_empty() => {}
            Piece::Text(wording) => {
                add(&mut query.clauses, wording, negated, extends);
                open_text = !negated;
            }
            Piece::Filter(condition) => {
                add(&mut query.filters, condition, negated, extends);
                open_filter = !negated;
            }
            Piece::Pdf => query.pdf = Some(!negated),
            Piece::From(role) if (role == Role::User) != negated => query.from = Some(Role::User),
            Piece::From(_) => query.from = Some(Role::Assistant),
        }
    }
    query
}

fn add<T>(choices: &mut Vec<Choice<T>>, alternative: T, negated: bool, extends: bool) {
    match choices.last_mut() {
        Some(choice) if extends => choice.any_of.push(alternative),
        _ => choices.push(Choice { any_of: vec![alternative], negated }),
    }
}
