//! Keeps chosen turns of a chat out for good. A site shows a chat whole each time it is opened, so
//! a time cannot tell them apart later; a salted hash can, without holding their text.

use std::collections::{BTreeMap, BTreeSet};

use retrace_protocol::{Role, Turn};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::transcript::{Finder, letters, opening};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Withheld {
    /// By salt. There are several only once two archives have been combined.
    hashes: BTreeMap<String, BTreeSet<String>>,
    /// The chat's first turn is among them, and sites make the title from that.
    pub title: bool,
}

/// What the time of a turn says about it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Admit,
    /// Left out now, and judged afresh when it is next shown.
    Skip,
    Withhold,
}

pub(super) fn hash(salt: &str, kind: &str, value: &str) -> String {
    let digest = Sha256::new().chain_update(salt).chain_update(kind).chain_update(value).finalize();
    format!("{digest:.16x}")
}

/// A reply is known by its opening, since it may have been seen only half written.
fn wording(turn: &Turn) -> String {
    match turn.role {
        Role::User => letters(&turn.text).collect(),
        Role::Assistant => opening(&turn.text),
    }
}

impl Withheld {
    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty() && !self.title
    }

    pub fn absorb(&mut self, other: Self) {
        self.title |= other.title;
        for (salt, hashes) in other.hashes {
            self.hashes.entry(salt).or_default().extend(hashes);
        }
    }

    /// `salt` is used only if there is none yet.
    pub fn remember(&mut self, turn: &Turn, salt: &str) {
        match &turn.id {
            Some(id) => {
                self.insert("id:", id, salt);
                self.insert("identified:", &wording(turn), salt);
            }
            None => self.insert("text:", &wording(turn), salt),
        }
    }

    /// On the site, a turn with another id is another turn. An export may have ids of its own.
    fn holds(&self, turn: &Turn, is_export: bool) -> bool {
        if self.hashes.is_empty() {
            return false;
        }
        let wording = wording(turn);
        turn.id.as_ref().is_some_and(|id| self.has("id:", id))
            || self.has("text:", &wording)
            || ((is_export || turn.id.is_none()) && self.has("identified:", &wording))
    }

    fn insert(&mut self, kind: &str, value: &str, salt: &str) {
        let salt = self.hashes.keys().next().map_or(salt, String::as_str).to_owned();
        let hash = hash(&salt, kind, value);
        self.hashes.entry(salt).or_default().insert(hash);
    }

    fn has(&self, kind: &str, value: &str) -> bool {
        self.hashes.iter().any(|(salt, hashes)| hashes.contains(&hash(salt, kind, value)))
    }
}

/// Takes out of `turns` those that `verdicts` or `withheld` keep out, with their replies, and adds
/// the newly withheld. One that is `stored` stays, in its stored words. Says whether any went.
pub fn sift_turns(
    turns: &mut Vec<Turn>,
    verdicts: &[Verdict],
    stored: &[Turn],
    withheld: &mut Withheld,
    is_export: bool,
    salt: &str,
) -> bool {
    if withheld.is_empty() && verdicts.iter().all(|verdict| *verdict == Verdict::Admit) {
        return false;
    }
    let (finder, shown) = (Finder::new(stored), std::mem::take(turns));
    let (count, mut gap_before) = (shown.len(), false);
    // The prompt just left out: what that means for its reply, and its wording.
    let mut prompt: Option<(Verdict, String)> = None;
    for (index, (mut turn, &own)) in shown.into_iter().zip(verdicts).enumerate() {
        let asked = prompt.take().filter(|_| turn.role == Role::Assistant && !turn.gap_before);
        let known = finder.same_turn(&turn, !is_export).map(|at| &stored[at]);
        let verdict = match (own, &asked) {
            _ if known.is_some_and(|known| known.text == turn.text) => Verdict::Admit,
            (Verdict::Withhold, _) | (_, Some((Verdict::Withhold, _))) => Verdict::Withhold,
            _ if withheld.holds(&turn, is_export) => Verdict::Withhold,
            (_, Some((Verdict::Skip, _))) => Verdict::Skip,
            _ => own,
        };
        if verdict == Verdict::Withhold {
            withheld.remember(&turn, salt);
            withheld.title |= index == 0 && !turn.gap_before && stored.is_empty();
            // A short opening may be all that has been written so far, and will not be found again.
            let is_settled = turn.id.is_some() || index + 1 < count || turn.text.len() > 200;
            if let Some((_, wording)) = asked.filter(|_| is_settled) {
                withheld.insert("answered:", &wording, salt);
            }
        }
        match known {
            _ if verdict == Verdict::Admit => {}
            Some(known) => turn.text.clone_from(&known.text),
            None => {
                // One that may come in later leaves a gap to fill.
                gap_before |= turn.gap_before || verdict == Verdict::Skip;
                if turn.role == Role::User {
                    // "Go on" may be asked again after the pause, and then its reply is kept.
                    let wording = wording(&turn);
                    let repeats = turn.id.is_none() && withheld.has("answered:", &wording);
                    prompt = Some((if repeats { own } else { verdict }, wording));
                }
                continue;
            }
        }
        turn.gap_before |= std::mem::take(&mut gap_before);
        turns.push(turn);
    }
    turns.len() < count
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    fn chat(texts: &[&str]) -> Vec<Turn> {
        let roles = [Role::User, Role::Assistant].into_iter().cycle();
        roles.zip(texts).map(|(role, text)| Turn::new(role, *text)).collect()
    }

    fn kept(texts: &[&str], verdicts: &[Verdict], withheld: &mut Withheld) -> Vec<String> {
        let mut turns = chat(texts);
        sift_turns(&mut turns, verdicts, &chat(&["one", "two"]), withheld, false, "salt");
        turns.into_iter().map(|turn| turn.text).collect()
    }

    #[test]
    fn a_withheld_prompt_and_its_unseen_reply_stay_out_when_shown_again() {
        let mut withheld = Withheld::default();
        assert_eq!(kept(&["one", "two", "secret"], &[Withhold; 3], &mut withheld), ["one", "two"]);
        let later = ["one", "two", "*Secret*", "hush", "three", "four"];
        assert_eq!(kept(&later, &[Admit; 6], &mut withheld), ["one", "two", "three", "four"]);
        assert!(!serde_json::json!(withheld).to_string().contains("secret"));
    }

    #[test]
    fn the_same_prompt_after_the_pause_keeps_its_new_reply() {
        let (mut withheld, long) = (Withheld::default(), "hush ".repeat(50));
        kept(&["one", "two", "go on", &long], &[Withhold; 4], &mut withheld);
        let later = ["one", "two", "go on", &long, "go on", "more"];
        assert_eq!(kept(&later, &[Admit; 6], &mut withheld), ["one", "two", "more"]);
    }

    #[test]
    fn a_skipped_turn_is_judged_afresh() {
        let (mut withheld, texts) = (Withheld::default(), ["one", "two", "three"]);
        assert_eq!(kept(&texts, &[Skip; 3], &mut withheld), ["one", "two"]);
        assert_eq!(kept(&texts, &[Admit; 3], &mut withheld), texts);
    }
}
