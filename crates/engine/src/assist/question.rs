//! A question as the query reader takes it apart, and whether it leans on the one before.

use std::ops::Range;

use retrace_core::query::{Clue, Hint, Recollection};
use retrace_core::text::{self, Language};
use retrace_protocol::search::MAX_QUERY_CHARS;
use retrace_protocol::{Role, Time};

/// Words that point back at something, in English, German, Spanish, French and Russian.
const POINTING: &str = "it its they them their he him his she her that this those these else \
    more again same explain elaborate shorter simpler summarise summarize example \
    dazu davon damit daruber dafur ihn ihm sie eso esto ello ella ellos cela ca elle ils \
    он она оно они его ее их это этом";
const POINTING_UNSPACED: [char; 5] = ['它', '他', '她', '这', '那'];
const CONTINUING: [&str; 4] = ["and ", "but ", "what about ", "how about "];

#[derive(Debug, PartialEq)]
pub struct Question {
    /// All of it, for a search, which takes its times, kinds and sites as hints.
    pub query: String,
    pub read: Recollection,
    /// Without those, operators, or an opening such as "what did I read about". May be empty.
    pub subject: String,
    /// Its operators, and those that would require what its hints suggest.
    pub strict: String,
    /// Set when its time words can only mean when something was seen.
    pub period: Option<Range<Time>>,
    /// Whose words it asks for.
    pub speaker: Option<Role>,
    /// It asks what the person read.
    pub recalls: bool,
    /// As in "what did I read yesterday?", which names no subject.
    pub wants_a_list: bool,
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

/// In a question, quotes bind nothing, `-f` excludes nothing and the last word is whole.
pub fn as_query(words: &str) -> String {
    let words = words.split(|c: char| c.is_whitespace() || "\"“”„«»".contains(c));
    let query = String::from_iter(words.flat_map(|word| [word.trim_start_matches('-'), " "]));
    query.chars().take(MAX_QUERY_CHARS).collect()
}

impl Question {
    /// `read` is the reading of `query`, which is [`as_query`] of what was typed.
    pub fn new(query: String, read: Recollection) -> Self {
        let subject = read.query.meaning_text();
        let is_sure = |hint: &&Hint| !subject.contains(&hint.text(&query));
        let hints = || read.hints.iter().filter(is_sure);
        let period = hints().find_map(|hint| match &hint.clue {
            Clue::Time(period) => Some(period.times.clone()),
            _ => None,
        });
        // In "I asked about X and it told me Y", the answer is Y.
        let mut speakers = hints().filter_map(|hint| match hint.clue {
            Clue::Speaker(role) => Some(role),
            _ => None,
        });
        let speaker = speakers.next_back();
        let operators = Vec::from_iter(hints().filter_map(Hint::operators));

        let is_bare = telling_words(&subject).is_empty();
        let is_narrowed = !read.query.filters.is_empty()
            || hints().any(|hint| !matches!(hint.clue, Clue::Filler | Clue::Speaker(_)));
        let pointers = match (is_bare, is_narrowed) {
            (true, true) => "",
            (true, false) => &query,
            (false, _) => &subject,
        };
        let points_back = text::words(pointers).any(|word| among(POINTING, &bare(word)))
            || pointers.contains(POINTING_UNSPACED);
        // With nothing but a frame, the reader leaves every word in the query.
        let is_all_frame = read.recalls && telling_words(&read.subject).is_empty();
        let wants_a_list = (is_bare && is_narrowed) || (is_all_frame && !points_back);
        let leans_back = !wants_a_list
            && (points_back
                || is_bare
                || CONTINUING.iter().any(|start| query.to_lowercase().starts_with(start)));
        let strict = format!("{} {}", read.subject, operators.join(" "));
        let recalls = read.recalls;
        Self {
            query,
            read,
            subject,
            strict,
            period,
            speaker,
            recalls,
            wants_a_list,
            leans_back,
            points_back,
        }
    }
}

#[cfg(test)]
mod tests {
    use retrace_core::query::Calendar;

    use super::*;

    fn read(typed: &str) -> Question {
        let (query, calendar) = (as_query(typed), Calendar::new(1_781_654_401_000, |_| 0));
        Question::new(query.clone(), Recollection::read(&query, &calendar, &|_| Vec::new()))
    }

    #[test]
    fn only_a_question_that_points_back_leans_on_the_last() {
        for typed in ["What protects it?", "Why?", "And in winter?", "Tell me more", "它吃什么"]
        {
            assert!(read(typed).leans_back, "{:?}", read(typed));
        }
        for typed in ["Who wrote Hamlet?", "that page about kelp", "What did I read this week?"] {
            assert!(!read(typed).leans_back, "{:?}", read(typed));
        }
    }

    #[test]
    fn only_a_question_with_no_subject_wants_a_list() {
        for typed in [
            "What was I working on last week?",
            "Was habe ich letzte Woche gelesen?",
            "The videos I watched yesterday?",
            "What have I been reading?",
        ] {
            assert!(read(typed).wants_a_list, "{:?}", read(typed));
        }
        for typed in ["What did I read about kelp yesterday?", "What did I read about it?", "Why?"]
        {
            assert!(!read(typed).wants_a_list, "{:?}", read(typed));
        }
    }
}
