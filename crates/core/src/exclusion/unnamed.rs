//! Remembers new chats that were written in a pause before their site gave them an address. With no
//! address to file hashes under, such a chat is known later by how it opens.

use std::ops::Range;

use retrace_protocol::{Role, Time, Turn};
use serde::{Deserialize, Serialize};

use super::withheld::hash;
use crate::transcript::{letters, opening};

/// The key of the tombstone that holds them. No address has it.
pub const UNNAMED_CHATS_KEY: &str = "unnamed-chats";

/// A shorter prompt, such as "hi" or "can you help me", opens many chats.
const TELLING_LETTERS: usize = 24;
/// A site dates a prompt by its own clock.
const CLOCK_GAP: Time = 10 * 60_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct UnnamedChat {
    /// When its first prompt appeared.
    began: Time,
    salt: String,
    prompt: String,
    /// How many letters of the first reply's opening were seen, and their hash.
    reply: (usize, String),
    /// The places of the turns that stay out.
    paused: Range<usize>,
}

/// The first turns of a chat that has an address.
pub struct ChatStart<'a> {
    /// From its first turn on, with none missing.
    pub turns: &'a [Turn],
    /// The person is writing in it, rather than reading or importing it.
    pub is_live: bool,
    /// When its address was first seen, if before now.
    pub known_since: Option<Time>,
}

/// The turns up to the first gap, if they start the chat with a prompt.
pub fn first_turns(turns: &[Turn]) -> &[Turn] {
    let starts = turns.first().is_some_and(|turn| turn.role == Role::User);
    &turns[..turns.iter().take_while(|turn| starts && !turn.gap_before).count()]
}

fn prompt_hash(turns: &[Turn], salt: &str) -> Option<String> {
    Some(hash(salt, "prompt:", &String::from_iter(letters(&turns.first()?.text))))
}

fn reply_hash(turns: &[Turn], most_letters: usize, salt: &str) -> (usize, String) {
    let reply = turns.get(1).map(|reply| opening(&reply.text)).unwrap_or_default();
    let seen = String::from_iter(reply.chars().take(most_letters));
    (seen.chars().count(), hash(salt, "reply:", &seen))
}

impl UnnamedChat {
    /// Message ids are no help: a site may give provisional ones until it names the chat.
    fn opens(&self, turns: &[Turn]) -> bool {
        // A page can draw the prompt before the reply.
        let has_reply =
            || turns.len() < 2 || reply_hash(turns, self.reply.0, &self.salt) == self.reply;
        prompt_hash(turns, &self.salt).as_ref() == Some(&self.prompt) && has_reply()
    }

    fn is(&self, &ChatStart { turns, is_live, known_since }: &ChatStart) -> bool {
        let Some(prompt) = turns.first() else { return false };
        let is_telling = letters(&prompt.text).nth(TELLING_LETTERS - 1).is_some();
        let is_as_left = !is_live && turns.len() <= self.paused.end.next_multiple_of(2);
        let is_from_then = prompt.time.is_none_or(|it| it.abs_diff(self.began) <= CLOCK_GAP as u64);
        let is_older = known_since.is_some_and(|time| time < self.began);
        (is_telling || is_as_left) && is_from_then && !is_older && self.opens(turns)
    }
}

/// Oldest first. A chat that gets its address during the pause is not among them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UnnamedChats(Vec<UnnamedChat>);

impl UnnamedChats {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes the `paused` among the [`first_turns`] of a chat that `began` then.
    pub fn remember(&mut self, turns: &[Turn], paused: Range<usize>, began: Time, salt: &str) {
        let known = self.0.iter().position(|chat| chat.began == began && chat.opens(turns));
        let (salt, paused) = match known.map(|at| self.0.remove(at)) {
            Some(chat) => {
                (chat.salt, chat.paused.start.min(paused.start)..chat.paused.end.max(paused.end))
            }
            None => (salt.to_owned(), paused),
        };
        let Some(prompt) = prompt_hash(turns, &salt) else { return };
        let reply = reply_hash(turns, usize::MAX, &salt);
        self.absorb(Self(vec![UnnamedChat { began, salt, prompt, reply, paused }]));
    }

    /// The places of the turns that stay out, if this is one of the chats.
    pub fn paused_turns(&self, start: &ChatStart) -> Option<Range<usize>> {
        self.0.iter().rfind(|chat| chat.is(start)).map(|chat| chat.paused.clone())
    }

    /// Drops a chat whose turns can be judged by their own times, since it was named in its tab.
    pub fn release(&mut self, turns: &[Turn], appeared: Time) {
        let is_it = |chat: &UnnamedChat| {
            chat.began.abs_diff(appeared) <= CLOCK_GAP as u64 && chat.opens(turns)
        };
        if let Some(at) = self.0.iter().rposition(is_it) {
            self.0.remove(at);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
        // Of two records of one chat, the fuller comes first and stays.
        let fullness = |chat: &UnnamedChat| (chat.paused.end, chat.reply.0);
        self.0.sort_by(|one, other| {
            (one.began, &one.salt, fullness(other)).cmp(&(other.began, &other.salt, fullness(one)))
        });
        self.0.dedup_by(|next, last| (next.began, &next.salt) == (last.began, &last.salt));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROMPT: &str = "What does a rash on the elbow mean?";

    fn chat(texts: &[&str]) -> Vec<Turn> {
        let roles = [Role::User, Role::Assistant].into_iter().cycle();
        roles.zip(texts).map(|(role, text)| Turn::new(role, *text)).collect()
    }

    fn left_at(texts: &[&str]) -> UnnamedChats {
        let mut chats = UnnamedChats::default();
        for shown in 1..=texts.len() {
            chats.remember(&chat(&texts[..shown]), 0..shown, 1_000, "salt");
        }
        chats
    }

    fn knows(chats: &UnnamedChats, texts: &[&str], is_live: bool) -> bool {
        chats.paused_turns(&ChatStart { turns: &chat(texts), is_live, known_since: None }).is_some()
    }

    #[test]
    fn a_chat_is_known_by_its_prompt_and_as_much_of_its_reply_as_was_seen() {
        let chats = left_at(&[PROMPT, "It may"]);
        assert_eq!(chats.0.len(), 1);
        assert!(knows(&chats, &[PROMPT, "It *may* be eczema.", "Thanks", "Welcome"], true));
        assert!(!knows(&chats, &[PROMPT, "Ask a doctor."], false));
        assert!(!knows(&chats, &["What does a rash on the knee mean?", "It may"], false));
        assert!(!serde_json::json!(chats).to_string().contains("rash"));
    }

    #[test]
    fn a_common_prompt_names_only_a_chat_that_is_as_it_was_left() {
        let chats = left_at(&["hi"]);
        assert!(knows(&chats, &["hi", "Hello!"], false));
        assert!(!knows(&chats, &["hi", "Hello!"], true));
        assert!(!knows(&chats, &["hi", "Hello!", "Name a duck", "A teal."], false));
    }

    #[test]
    fn a_chat_that_dates_from_another_time_is_another() {
        let (chats, mut turns) = (left_at(&[PROMPT]), chat(&[PROMPT]));
        for (time, known_since, paused) in [
            (Some(3_000), Some(5_000), Some(0..1)),
            (Some(2 * CLOCK_GAP), None, None),
            (None, Some(500), None),
        ] {
            turns[0].time = time;
            let start = ChatStart { turns: &turns, is_live: false, known_since };
            assert_eq!(chats.paused_turns(&start), paused);
        }
    }

    #[test]
    fn the_list_drops_none_and_takes_in_its_own_past_without_change() {
        let mut chats = left_at(&[PROMPT, "It may"]);
        chats.absorb(left_at(&[PROMPT]));
        assert_eq!(chats, left_at(&[PROMPT, "It may"]));
        for began in 0..300 {
            chats.remember(&chat(&["hi"]), 0..1, 2_000 + began, "salt");
        }
        assert!(knows(&chats, &[PROMPT, "It may"], false));
    }
}
