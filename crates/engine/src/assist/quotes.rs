//! Chooses the sentences that answer a question when no model does.
//!
//! Each sentence near a match is weighed by the question's words and the kind of answer that it
//! wants. The second pass then reads the likeliest, if it knows the language and answers in time:
//! first alone, since beside a title that fits the question any sentence reads well, and then the
//! best of those with the title, which says whom "he" or "the patient" means.

use std::ops::Range;

use itertools::Itertools;
use retrace_core::ranking::excerpt::weight;
use retrace_core::words::Marker;
use retrace_protocol::Role;

use super::question::telling_words;
use super::sentences::{Said, Sentence, quote_of};
use super::wanted::Wanted;
use crate::embedding::model_input;
use crate::search::{Exchange, Found, Stretch};

const MAX_QUOTES: usize = 3;
/// How many passages are read after a match, of a reply, and of the person's later turns.
const PASSAGES_ON: usize = 3;
const REPLY_PASSAGES: usize = 6;
const OWN_PASSAGES: usize = 12;
/// So many more are read for the question's words, from among so many.
const FURTHER_PASSAGES: usize = 8;
const PASSAGES_WEIGHED: usize = 500;
/// Scores are on the scale of the second pass's logits.
const ALL_WORDS: f32 = 4.0;
const A_SIGN: f32 = 2.5;
const IN_MATCH: f32 = 0.5;
const ONLY_ECHOES: f32 = -4.0;
/// What the words still count for once the second pass has read a sentence.
const WORDS_BESIDE_LOGIT: f32 = 0.25;
/// A further quote scores within this of the best.
const MARGIN: f32 = 1.25;
/// The second pass often cannot tell the answer from a sentence that only has its words.
const RUNNER_UP_MARGIN: f32 = 2.0;
const SOURCE_MARGIN: f32 = 2.5;

pub struct Quote {
    /// Those that are good enough to show, best first.
    pub shown: Vec<String>,
    /// Where the source's best sentence is.
    pub passage: usize,
}

#[derive(Clone, Copy)]
pub enum Round {
    Alone,
    WithTitle,
}

impl Round {
    /// How many sentences of each source the second pass reads.
    fn counts(self) -> [usize; 3] {
        match self {
            Self::Alone => [32, 8, 8],
            Self::WithTitle => [8, 2, 2],
        }
    }
}

struct Candidate {
    source: usize,
    said: usize,
    at: usize,
    words: f32,
    signs: f32,
    logit: Option<f32>,
}

impl Candidate {
    fn score(&self) -> f32 {
        self.signs + self.logit.map_or(self.words, |logit| logit + WORDS_BESIDE_LOGIT * self.words)
    }

    /// Its source was found by its meaning, which no one sentence need carry.
    fn is_blind(&self) -> bool {
        self.logit.is_none() && self.words == 0.0 && self.signs <= IN_MATCH
    }
}

pub struct Quoting<'a> {
    sources: &'a [Found],
    wanted: Wanted,
    said: Vec<Vec<Said>>,
    /// By source, and then best first.
    candidates: Vec<Candidate>,
}

/// The passages that may hold the answer. What the person asked matches best, but the answer is
/// in the reply, unless the question is about what they said.
fn worth_reading(
    Found { body, passages, .. }: &Found,
    wanted: Wanted,
    markers: &[Marker],
) -> Vec<usize> {
    let mut all = Vec::new();
    for &at in if passages.is_empty() { &[0][..] } else { passages } {
        let near = at.saturating_sub(1)..(at + 1 + PASSAGES_ON).min(body.passages.len());
        let near = near.filter(|&it| body.passages[it].part == body.passages[at].part);
        let Some(Exchange { prompt, reply }) = Exchange::around(body, at) else {
            all.extend(near);
            continue;
        };
        all.extend(near.filter(|_| wanted.own_words || reply.is_empty() || reply.contains(&at)));
        all.extend(reply.take(REPLY_PASSAGES));
        let own =
            (prompt.start..body.passages.len()).filter(|&it| body.speaker(it) == Some(Role::User));
        all.extend(own.take(if wanted.own_words { OWN_PASSAGES } else { 0 }));
    }
    // The passage that is most like the question need not be the one that answers it.
    let may_answer = |&at: &usize| wanted.own_words || body.speaker(at) != Some(Role::User);
    let weighed = (0..body.main_passages().min(PASSAGES_WEIGHED)).filter(may_answer).map(|at| {
        let text = body.passage_text(at);
        (at, markers.iter().map(|marker| weight(&marker.find(&text))).sum::<f32>())
    });
    let worded = weighed.filter(|it| it.1 > 0.0).sorted_by(|a, b| b.1.total_cmp(&a.1));
    all.extend(worded.take(FURTHER_PASSAGES).map(|(at, _)| at));
    all
}

impl<'a> Quoting<'a> {
    pub fn new(sources: &'a [Found], wanted: Wanted, markers: &[Marker]) -> Self {
        let read = |found: &Found| {
            let stretches = Stretch::all_of(&found.body, worth_reading(found, wanted, markers));
            Vec::from_iter(stretches.into_iter().map(|stretch| Said::read(found, stretch)))
        };
        let said = Vec::from_iter(sources.iter().map(read));
        let mut candidates = Vec::new();
        for (source, (found, said)) in sources.iter().zip(&said).enumerate() {
            for (index, said) in said.iter().enumerate() {
                let weighed = weigh(found, said, wanted, markers).into_iter().enumerate();
                candidates.extend(weighed.map(|(at, (words, signs))| Candidate {
                    source,
                    said: index,
                    at,
                    words,
                    signs,
                    logit: None,
                }));
            }
        }
        let most = candidates.iter().map(|it| it.words).fold(f32::MIN_POSITIVE, f32::max);
        candidates.iter_mut().for_each(|it| it.words *= ALL_WORDS / most);
        let mut quoting = Self { sources, wanted, said, candidates };
        quoting.sort();
        quoting
    }

    fn sort(&mut self) {
        (self.candidates)
            .sort_by(|a, b| a.source.cmp(&b.source).then(b.score().total_cmp(&a.score())));
    }

    /// The places among the candidates of those that the second pass reads. The search has
    /// settled which sources it can judge.
    fn likeliest(&self, round: Round) -> impl Iterator<Item = usize> {
        let counts = self.sources.iter().zip(round.counts()).enumerate();
        counts.filter(|(_, (found, _))| found.evidence.logit.is_some()).flat_map(
            |(source, (_, count))| {
                let own =
                    self.candidates.iter().enumerate().filter(move |it| it.1.source == source);
                own.take(count).map(|(at, _)| at)
            },
        )
    }

    /// To the second pass, a request for advice reads more like an answer than the decision does.
    pub fn gains_by_close_reading(&self) -> bool {
        !self.wanted.choice && self.sources.first().is_some_and(|it| it.evidence.logit.is_some())
    }

    /// What the second pass is to read, for [`Self::revise`].
    pub fn to_read_closely(&self, round: Round) -> Vec<String> {
        let input = |at: usize| {
            let Candidate { source, said, at, .. } = self.candidates[at];
            let sentence = &self.said[source][said].sentences[at].text;
            match round {
                Round::Alone => sentence.clone(),
                Round::WithTitle => model_input(&self.sources[source].item.title, sentence),
            }
        };
        self.likeliest(round).map(input).collect()
    }

    /// Only the sentences that were read stay, each with the mean of its logits.
    pub fn revise(&mut self, round: Round, logits: Vec<f32>) {
        let read = self.likeliest(round).zip(logits).map(|(at, logit)| {
            let known = &self.candidates[at];
            Candidate { logit: Some(known.logit.unwrap_or(logit).midpoint(logit)), ..*known }
        });
        self.candidates = read.collect();
        self.sort();
    }

    /// For each source. The first with a sentence always shows it.
    pub fn choose(&self) -> Vec<Option<Quote>> {
        let bar = self.candidates.iter().map(Candidate::score).fold(f32::MIN, f32::max) - MARGIN;
        let mut all_shown = Vec::new();
        let of_source = |(source, found): (usize, &Found)| {
            let best = self.candidates.iter().find(|it| it.source == source)?;
            // One sentence can read well in a source that is about something else.
            let is_aside = (found.evidence.logit.zip(self.sources[0].evidence.logit))
                .is_some_and(|(own, first)| own < first - SOURCE_MARGIN);
            let quoted = if all_shown.is_empty() {
                [Some(best), self.runner_up(best)]
            } else {
                let is_good = best.score() >= bar && !best.is_blind() && !is_aside && !found.weak;
                [is_good.then_some(best), None]
            };
            let first_new = all_shown.len();
            for candidate in quoted.into_iter().flatten() {
                let text = quote_of(&self.said_by(candidate).sentences[self.extent(candidate)]);
                if all_shown.len() < MAX_QUOTES && !all_shown.contains(&text) {
                    all_shown.push(text);
                }
            }
            let said = self.said_by(best);
            let passage = passage_of(found, said, &said.sentences[best.at]);
            Some(Quote { shown: all_shown[first_new..].to_vec(), passage })
        };
        self.sources.iter().enumerate().map(of_source).collect()
    }

    /// Another sentence of the same source and speaker, which read almost as well.
    fn runner_up(&self, best: &Candidate) -> Option<&Candidate> {
        let bar = best.logit.map(|_| best.score() - RUNNER_UP_MARGIN)?;
        let is_apart = |other: &Candidate| {
            let (one, two) = (self.extent(best), self.extent(other));
            other.said != best.said || one.end <= two.start || two.end <= one.start
        };
        self.candidates.iter().find(|&other| {
            other.source == best.source
                && other.score() >= bar
                && self.said_by(other).speaker == self.said_by(best).speaker
                && is_apart(other)
        })
    }

    fn said_by(&self, candidate: &Candidate) -> &Said {
        &self.said[candidate.source][candidate.said]
    }

    fn extent(&self, candidate: &Candidate) -> Range<usize> {
        self.said_by(candidate).extent(candidate.at, candidate.is_blind())
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn passage_of(found: &Found, said: &Said, sentence: &Sentence) -> usize {
    let opening = String::from_iter(letters(&sentence.text).chars().take(24));
    let holds = |&at: &usize| letters(&found.body.passage_text(at)).contains(&opening);
    said.stretch.0.clone().find(holds).unwrap_or(said.stretch.0.start)
}

/// For each sentence, the weight of the question's words, and the other signs of an answer.
fn weigh(found: &Found, said: &Said, wanted: Wanted, markers: &[Marker]) -> Vec<(f32, f32)> {
    let matched = found.passages.first().map(|&at| letters(&found.body.passage_text(at)));
    let in_first_turn = found.body.passages[said.stretch.0.start].part == 0;
    let mut before = vec![Vec::new(); markers.len()];
    let weighed = said.sentences.iter().map(|sentence| {
        let (text, mut words) = (&sentence.text, 0.0);
        for (marker, before) in markers.iter().zip(&mut before) {
            // A sentence goes on about what the one before it named.
            let own = marker.find(text);
            words += (weight(&own) + weight(own.iter().chain(&*before))) / 2.0;
            *before = own;
        }
        let is_asked = |word: &&str| markers.iter().any(|marker| !marker.find(word).is_empty());
        let is_own = said.speaker == Some(Role::User);
        let only_echoes = match is_own {
            true => sentence.asks(),
            false => {
                !sentence.leads_in() && !sentence.asks() && telling_words(text).iter().all(is_asked)
            }
        };
        let is_in_match = matched.as_ref().is_some_and(|it| it.contains(&letters(text)));
        let signs = A_SIGN
            * f32::from(wanted.signs_in(text, is_own && !sentence.asks(), in_first_turn))
            + IN_MATCH * f32::from(is_in_match)
            + ONLY_ECHOES * f32::from(only_echoes);
        (words, signs)
    });
    weighed.collect()
}
