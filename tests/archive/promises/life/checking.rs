//! Compares the archive with what the model says of each word.

use super::{Life, spelt};
use crate::promises::model::Must::*;

impl Life {
    pub fn check(&self) {
        let everything = self.device.backup();
        for (number, word) in self.words.iter().enumerate().filter(|(_, word)| word.must != Nothing)
        {
            let text = spelt(number);
            let (is_found, is_held) = (self.device.finds(&text), everything.contains(&text));
            let holds = match word.must {
                BeFound => is_found && is_held,
                BeInTrash => !is_found && is_held,
                BeFoundOrInTrash => is_held,
                BeNowhere | Nothing => !is_found && !is_held,
            };
            assert!(holds, "word {number} is found: {is_found}, is held: {is_held}, {word:?}");
        }
    }

    pub fn check_to_the_last_byte(&mut self) {
        self.device.settle();
        self.device.restart();
        self.check();
        let bytes = self.device.every_byte();
        for (number, word) in
            self.words.iter().enumerate().filter(|(_, word)| word.must == BeNowhere)
        {
            assert!(!bytes.contains(&spelt(number)), "word {number} is still on disk, {word:?}");
        }
    }
}
