//! Takes a question apart: its subject, its time words, and whether it leans on the one before.

use std::ops::Range;

use retrace_core::query::Calendar;
use retrace_core::text::{self, Language};
use retrace_protocol::Time;

/// Words for having read something, as in "what did I read about".
const RECALLING: &str = "read reading see saw seen look looked looking visit visited browse \
    browsed browsing discuss discussed ask asked talk talked chat chats chatted learn learned \
    learnt save saved research researched researching article articles page pages conversation \
    conversations notes archive history say said know tell show find found remind anything \
    work worked working doing";
const BEFORE_SUBJECT: &str = "about regarding on";
/// Words that point back at something, in English, German, Spanish, French and Russian.
const POINTING: &str = "it its they them their he him his she her that this those these else \
    more again same explain elaborate shorter simpler summarise summarize example \
    dazu davon damit daruber dafur ihn ihm sie eso esto ello ella ellos cela ca elle ils \
    он она оно они его ее их это этом";
const POINTING_UNSPACED: [char; 5] = ['它', '他', '她', '这', '那'];
const CONTINUING: [&str; 4] = ["and ", "but ", "what about ", "how about "];
const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const MONTHS: &str =
    "january february march april may june july august september october november december";

#[derive(Debug, PartialEq)]
pub struct Question {
    /// Without the time words, or an opening such as "what did I read about". May be empty.
    pub subject: String,
    pub period: Option<Range<Time>>,
    /// It asks what the user read, so its time words can only mean when that was.
    pub recalls: bool,
    pub leans_back: bool,
    /// It does so with a pronoun, and not only by opening with "and" or "what about".
    pub points_back: bool,
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn bare(word: &str) -> String {
    text::fold(&word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase())
}

/// The words that say what a text is about.
pub fn telling_words(text: &str) -> Vec<&str> {
    let folded = Vec::from_iter(text::words(text).map(bare));
    let language = Language::of(&Vec::from_iter(folded.iter().map(String::as_str)));
    let is_telling = |word: &str| !language.is_stop(word) && !among(POINTING, word);
    text::words(text).zip(&folded).filter(|(_, it)| is_telling(it)).map(|(word, _)| word).collect()
}

impl Question {
    pub fn read(typed: &str, calendar: &Calendar) -> Self {
        let mut written = Vec::from_iter(typed.split_whitespace());
        let folded = Vec::from_iter(written.iter().map(|word| bare(word)));
        let mut words = Vec::from_iter(folded.iter().map(String::as_str));
        let period = (0..words.len()).find_map(|at| Some((at, period(&words[at..], calendar)?)));
        let period = period.map(|(at, (length, period))| {
            written.drain(at..at + length);
            words.drain(at..at + length);
            period
        });

        let is_filler = |word: &str| among(RECALLING, word) || telling_words(word).is_empty();
        let opening = words.iter().take_while(|word| is_filler(word)).count();
        let subject_at = match opening == words.len() {
            true => Some(opening),
            false => {
                words[..opening].iter().rposition(|it| among(BEFORE_SUBJECT, it)).map(|at| at + 1)
            }
        };
        let subject_at = subject_at.filter(|&at| words[..at].iter().any(|it| among(RECALLING, it)));
        let from = subject_at.unwrap_or(0);
        let subject = written[from..].join(" ");

        let is_bare = telling_words(&subject).is_empty();
        let pointers = match (is_bare, &period) {
            (true, Some(_)) => &[],
            (true, None) => &words[..],
            (false, _) => &words[from..],
        };
        let points_back = pointers.iter().any(|word| among(POINTING, word))
            || subject.contains(POINTING_UNSPACED);
        let leans_back = points_back
            || CONTINUING.iter().any(|start| typed.to_lowercase().starts_with(start))
            || is_bare && subject_at.is_none() && period.is_none();
        Self { subject, period, recalls: subject_at.is_some(), leans_back, points_back }
    }

    /// As in "what did I read yesterday?", which names no subject.
    pub fn wants_a_list(&self) -> bool {
        telling_words(&self.subject).is_empty()
            && (self.period.is_some() || self.recalls && !self.leans_back)
    }
}

/// The period that `words` start by naming, and how many of them name it.
fn period(words: &[&str], calendar: &Calendar) -> Option<(usize, Range<Time>)> {
    let start = |name: &str| calendar.start_of(name);
    let day = |name: &str| start(name).and_then(|from| Some(from..calendar.end_of_day(from)?));
    let since = |name: &str| Some(start(name)?..Time::MAX);
    let ago = |count: usize, unit: &str| format!("{count} {unit} ago");
    Some(match *words {
        ["in" | "during" | "over", "the", "last", unit @ ("week" | "month" | "year"), ..] => {
            (4, since(&ago(1, unit))?)
        }
        ["from" | "in" | "during" | "over" | "the", ref rest @ ..]
            if !rest.first().is_some_and(|next| among(MONTHS, next)) =>
        {
            // No more than "in the", so that a run of such words is not read over and over.
            let at = usize::from(rest.first() == Some(&"the"));
            let next = rest.get(at).filter(|it| ["last", "past", "yesterday"].contains(it));
            let (length, period) = next.and_then(|_| period(&rest[at..], calendar))?;
            (1 + at + length, period)
        }
        [name @ ("today" | "yesterday"), ..] => (1, day(name)?),
        ["this", "morning" | "afternoon" | "evening", ..] => (2, day("today")?),
        ["last", "night", ..] => (2, since("yesterday")?),
        ["recently" | "lately", ..] => (1, since(&ago(14, "day"))?),
        ["this", unit, ..] => (2, since(&format!("this {unit}"))?),
        // People mean the calendar's last week, or the last seven days.
        ["last", "week", ..] => (2, start("last week")?..start("today")?),
        ["last", unit @ ("month" | "year"), ..] => {
            (2, start(&format!("last {unit}"))?..start(&format!("this {unit}"))?)
        }
        ["last" | "on", name, ..] if among(WEEKDAYS, name) => (2, day(&format!("last {name}"))?),
        ["in", name, ref rest @ ..] if among(MONTHS, name) && !starts_with_digit(rest) => {
            let next = MONTHS.split(' ').cycle().skip_while(|&month| month != name).nth(1)?;
            let from = start(name)?;
            (2, from..start(next).filter(|&to| to > from).unwrap_or(Time::MAX))
        }
        ["last" | "past", count, unit, ..] if number(count).is_some() => {
            (3, since(&ago(number(count)?, unit))?)
        }
        ["past", unit, ..] => (2, since(&ago(1, unit))?),
        [count, "day" | "days", "ago", ..] => (3, day(&ago(number(count)?, "day"))?),
        [count, unit, "ago", ..] => {
            let count = number(count)?;
            (3, start(&ago(count + 1, unit))?..start(&ago(count.checked_sub(1)?, unit))?)
        }
        _ => return None,
    })
}

fn starts_with_digit(words: &[&str]) -> bool {
    words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

fn number(word: &str) -> Option<usize> {
    let named = NUMBERS.iter().position(|&name| name == word).map(|index| index + 1);
    named.or((word == "a").then_some(1)).or(word.parse::<u16>().ok().map(usize::from))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use retrace_protocol::DAY;

    use super::*;

    /// Midnight on Wednesday, 17 June 2026.
    const TODAY: Time = 1_781_654_400_000;

    fn read(typed: &str) -> Question {
        Question::read(typed, &Calendar::new(TODAY + 1_000, |_| 0))
    }

    #[test]
    fn time_words_become_days_and_leave_the_subject() {
        for (typed, subject, days) in [
            ("What did I read about kelp last week?", "kelp", Some((-9, 0))),
            ("that article on the Andes from yesterday", "the Andes", Some((-1, 0))),
            ("kelp, on Monday", "kelp,", Some((-2, -1))),
            ("kelp two weeks ago", "kelp", Some((-21, -7))),
            ("kelp in May", "kelp", Some((-47, -16))),
            ("kelp in the past 3 days", "kelp", Some((-3, 1))),
            ("What have I been reading today?", "", Some((0, 1))),
            ("What happened in May 1968?", "What happened in May 1968?", None),
            ("Who wrote the last page?", "Who wrote the last page?", None),
        ] {
            let question = read(typed);
            let day = |time: Time| (time.min(TODAY + DAY) - TODAY) / DAY;
            let period = question.period.map(|period| (day(period.start), day(period.end)));
            assert_eq!((question.subject.as_str(), period), (subject, days), "{typed}");
        }
    }

    #[test]
    fn only_a_question_that_points_back_leans_on_the_last() {
        for typed in ["What protects it?", "Why?", "And in winter?", "Tell me more", "它吃什么"]
        {
            assert!(read(typed).leans_back, "{typed}");
        }
        for typed in ["Who wrote Hamlet?", "that page about kelp", "What did I read this week?"] {
            assert!(!read(typed).leans_back, "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn a_period_never_runs_backwards(
            typed in "((in|the|last|past|on|this|0|2|65535|a|days|weeks|years|ago|may|june|é) ){0,7}",
        ) {
            prop_assert!(read(&typed).period.is_none_or(|period| period.start < period.end));
        }
    }
}
