//! Tells a question that goes on about the last subject from one that only sounds as if it did.

use retrace_core::text;

use super::question::telling_words;
use super::wanted::Wording;

/// An "it" that stands for nothing.
const IDLE_IT: &str = "time is it|day is it|date is it|year is it|it rain|it raining|it snow|\
    it snowing|it true that|it like to|it like in";
/// Words that can be asked about any subject.
const OF_ANY_SUBJECT: &str = "long|time|take|takes|need|needs|cost|costs|work|works|make|made|use|\
    used|keep|keeps|last|lasts|good|bad|best|better|safe|worth|mean|means|get|go|know|think|say|\
    said|tell|happen|happened|many|much|often|far|big|old|called|come|way|really|exactly|please|\
    instead|different|difference|possible|details|detail|steps";

pub struct OwnWords<'a> {
    /// Those that would narrow a subject, or start another.
    pub words: Vec<&'a str>,
    names: Vec<&'a str>,
    has_idle_it: bool,
}

impl<'a> OwnWords<'a> {
    pub fn of(question: &'a str) -> Self {
        let mut words = telling_words(question);
        words.retain(|word| !Wording::of(word).has(OF_ANY_SUBJECT));
        let is_name = |word: &&str| word.starts_with(char::is_uppercase) && words.contains(word);
        let names = text::words(question).skip(1).filter(is_name).collect();
        Self { names, words, has_idle_it: Wording::of(question).has(IDLE_IT) }
    }

    /// `absent` are those of its words that the last subject's sources lack.
    pub fn change_the_subject(&self, absent: &[&str]) -> bool {
        let none_is_known = absent.len() == self.words.len();
        self.names.iter().any(|name| absent.contains(name))
            || (none_is_known && (absent.len() > 1 || self.has_idle_it))
    }
}
