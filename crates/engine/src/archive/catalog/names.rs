//! Numbers for the site and tag names that many items share.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    names: Vec<String>,
    /// Filled on first use, since a search needs none of it.
    #[serde(skip)]
    numbers: FxHashMap<String, u32>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        if self.numbers.is_empty() {
            self.numbers = self.names.iter().cloned().zip(0..).collect();
        }
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.names.len() as u32;
        self.names.push(name.to_owned());
        self.numbers.insert(name.to_owned(), number);
        number
    }

    pub fn name(&self, number: u32) -> &str {
        self.names.get(number as usize).map_or("", String::as_str)
    }

    /// For each number, whether its name passes.
    pub fn matching(&self, test: impl Fn(&str) -> bool) -> Vec<bool> {
        self.names.iter().map(|name| test(name)).collect()
    }

    /// Blanks the other names, so that a forgotten site leaves no trace in the snapshot.
    pub fn keep_only(&mut self, in_use: impl Iterator<Item = u32>) {
        let mut used = vec![false; self.names.len()];
        in_use.for_each(|number| used[number as usize] = true);
        for (name, _) in self.names.iter_mut().zip(used).filter(|(_, used)| !used) {
            self.numbers.remove(&std::mem::take(name));
        }
    }
}
