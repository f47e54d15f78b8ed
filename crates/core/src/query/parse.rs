//! Cuts a query into pieces and joins the ones that `OR` links.

use retrace_protocol::{Kind, Role, Time};
use url::Url;

use super::dates::Calendar;
use super::{Choice, Condition, Query, Wording};
use crate::text;

/// Keyboards and word processors turn `"` into these.
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// As in `3 days ago`.
const MAX_DATE_WORDS: usize = 3;

enum Piece {
    Text(Wording),
    Filter(Condition),
    From(Role),
    Or,
}

pub fn parse(text: &str, calendar: &Calendar) -> Query {
    let mut pieces = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let negated = is_exclusion(rest);
        let (piece, after) = piece(&rest[usize::from(negated)..], calendar);
        pieces.push((piece, negated));
        rest = after.trim_start();
    }
    join(pieces)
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

fn operator<'a>(text: &'a str, calendar: &Calendar) -> Option<(Piece, &'a str)> {
    let (name, argument) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let argument = argument.strip_prefix(':')?;
    let (value, quoted, mut rest) = value(argument);
    let value = value.trim();
    if value.is_empty() || value.starts_with(QUOTES) {
        return None;
    }
    let mut date = || {
        let (time, after) = if quoted {
            (calendar.start_of(value)?, rest)
        } else {
            leading_date(argument, calendar)?
        };
        rest = after;
        Some(time)
    };
    let piece = match name.to_ascii_lowercase().as_str() {
        "before" => Piece::Filter(Condition::Before(date()?)),
        "after" => Piece::Filter(Condition::After(date()?)),
        "site" => Piece::Filter(Condition::Site(host(value)?)),
        "is" => Piece::Filter(Condition::Is(kind(value)?)),
        "tag" => Piece::Filter(Condition::Tag(value.to_owned())),
        "room" => Piece::Filter(Condition::Room(value.to_owned())),
        "project" => Piece::Filter(Condition::Project(value.to_owned())),
        "from" => Piece::From(role(value)?),
        "title" => wording(value, quoted, true, rest),
        _ => return None,
    };
    Some((piece, rest))
}

/// The longest run of words that names a date, so `after:last week` needs no quotes.
fn leading_date<'a>(text: &'a str, calendar: &Calendar) -> Option<(Time, &'a str)> {
    let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).chain([text.len()]);
    ends.filter(|&end| !text[..end].ends_with(char::is_whitespace))
        .take(MAX_DATE_WORDS)
        .filter_map(|end| Some((calendar.start_of(&text[..end])?, &text[end..])))
        .last()
}

/// Takes a pasted address as well as a bare host.
fn host(value: &str) -> Option<String> {
    let address = value.split_once("://").map_or(value, |(_, address)| address);
    let url = Url::parse(&format!("https://{}", address.trim_start_matches(['*', '.']))).ok()?;
    let host = url.host_str()?;
    Some(host.strip_prefix("www.").unwrap_or(host).to_owned())
}

fn kind(value: &str) -> Option<Kind> {
    match value.to_ascii_lowercase().as_str() {
        "page" => Some(Kind::Page),
        "chat" | "conversation" => Some(Kind::Conversation),
        "locus" => Some(Kind::Locus),
        "visit" => Some(Kind::Visit),
        _ => None,
    }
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
