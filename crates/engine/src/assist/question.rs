//! Takes a question apart: its subject, its time words, and whether it leans on the one before.

use std::ops::Range;

use retrace_core::query::{Calendar, Clue, Hint, Recollection};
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
        // The search for the subject reads its sites, kinds and speakers.
        let recollection = Recollection::read(typed, calendar, &|_| Vec::new());
        let (period, rest) = take_time(typed, &recollection).unzip();
        let written = Vec::from_iter(rest.as_deref().unwrap_or(typed).split_whitespace());
        let folded = Vec::from_iter(written.iter().map(|word| bare(word)));
        let words = Vec::from_iter(folded.iter().map(String::as_str));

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
        let recalls = subject_at.is_some() || period.is_some() && recollection.recalls;
        Self { subject, period, recalls, leans_back, points_back }
    }

    /// As in "what did I read yesterday?", which names no subject.
    pub fn wants_a_list(&self) -> bool {
        telling_words(&self.subject).is_empty()
            && (self.period.is_some() || self.recalls && !self.leans_back)
    }
}

/// The time that the question surely names, and the question without it.
fn take_time(typed: &str, recollection: &Recollection) -> Option<(Range<Time>, String)> {
    let period = recollection.period()?.times.clone();
    let time = recollection.hints.iter().find(|hint| matches!(hint.clue, Clue::Time(_)))?;
    let may_be_subject = recollection.subject.contains(&time.text(typed));
    let is_all = |hint: &Hint| hint == time || hint.clue == Clue::Filler;
    if !recollection.query.has_words() && recollection.hints.iter().all(is_all) {
        return Some((period, String::new()));
    }
    let before = &typed[..time.stretches.first()?.start];
    let after = typed[time.stretches.last()?.end..].trim_start_matches([',', '.', '?', '!']);
    (recollection.recalls || !may_be_subject).then(|| (period, format!("{before} {after}")))
}

#[cfg(test)]
mod tests {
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
            ("kelp two weeks ago", "kelp", Some((-18, -9))),
            ("What did I read about kelp in May?", "kelp", Some((-47, -16))),
            ("What grows in May?", "What grows in May?", None),
            ("Was habe ich letzte Woche gelesen?", "", Some((-9, 0))),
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
}
