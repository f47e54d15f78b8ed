//! One thing that a query says about its item, apart from the subject.

use std::ops::Range;

use retrace_protocol::Role;

use super::calendar::Period;
use super::vocabulary::Form;

#[derive(Debug, Clone, PartialEq)]
pub enum Clue {
    Time(Period),
    Form(Form),
    Site(Site),
    Speaker(Role),
    /// Says nothing of the item: `that thing I read about`.
    Filler,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    /// As `site:` takes them. Never empty.
    pub hosts: Vec<String>,
    /// One can ask it, and it can answer.
    pub is_assistant: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hint {
    pub clue: Clue,
    /// Its words in the query, in bytes and in order. Only filler has several stretches.
    pub stretches: Vec<Range<usize>>,
}

impl Hint {
    /// Its words as they were typed.
    pub fn text(&self, query: &str) -> String {
        Vec::from_iter(self.stretches.iter().map(|stretch| &query[stretch.clone()])).join(" … ")
    }

    /// The operators that require what this only suggests. Filler has none.
    pub fn operators(&self) -> Option<String> {
        Some(match &self.clue {
            Clue::Time(Period { days, .. }) => format!("after:{} before:{}", days.start, days.end),
            Clue::Form(Form::Chat) => "is:chat".into(),
            Clue::Form(Form::Article) => "is:article".into(),
            Clue::Form(Form::Video) => "is:video".into(),
            Clue::Form(Form::Pdf) => "is:pdf".into(),
            Clue::Form(Form::Note) => "is:locus".into(),
            Clue::Site(site) => format!("site:{}", site.hosts.join(" OR site:")),
            Clue::Speaker(Role::User) => "from:me".into(),
            Clue::Speaker(Role::Assistant) => "from:ai".into(),
            Clue::Filler => return None,
        })
    }

    /// The query with those operators at its end, in place of these words.
    pub fn made_strict(&self, query: &str) -> Option<String> {
        Some(
            format!("{} {}", self.rewritten(query, |_| String::new()), self.operators()?)
                .trim()
                .into(),
        )
    }

    /// The query with these words marked to be searched like any others.
    pub fn made_literal(&self, query: &str) -> String {
        self.rewritten(query, |words| {
            String::from_iter(words.split_whitespace().map(|it| format!(" +{it}")))
        })
    }

    fn rewritten(&self, query: &str, replace: impl Fn(&str) -> String) -> String {
        let mut text = query.to_owned();
        for stretch in self.stretches.iter().rev() {
            text.replace_range(stretch.clone(), &(replace(&query[stretch.clone()]) + " "));
        }
        Vec::from_iter(text.split_whitespace()).join(" ")
    }
}
