//! Numbers for the site and tag names that many items share. They are saved a group at a time.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

const GROUP_NAMES: usize = if cfg!(test) { 4 } else { 1_024 };

#[derive(Default)]
pub struct Names {
    names: Vec<Rc<str>>,
    /// Filled on first use, since a search needs none of it.
    numbers: FxHashMap<Rc<str>, u32>,
    pub unsaved_groups: BTreeSet<u32>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        if self.numbers.is_empty() {
            self.numbers = self.names.iter().cloned().zip(0..).collect();
        }
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let (number, name) = (self.names.len(), Rc::<str>::from(name));
        self.names.push(name.clone());
        self.numbers.insert(name, number as u32);
        self.unsaved_groups.insert((number / GROUP_NAMES) as u32);
        number as u32
    }

    pub fn name(&self, number: u32) -> &str {
        self.names.get(number as usize).map_or("", |name| name)
    }

    /// For each number, whether its name passes.
    pub fn matching(&self, test: impl Fn(&str) -> bool) -> Vec<bool> {
        self.names.iter().map(|name| test(name)).collect()
    }

    /// Blanks the other names, so that a forgotten site leaves no trace in the files.
    pub fn keep_only(&mut self, in_use: impl Iterator<Item = u32>) {
        let mut used = vec![false; self.names.len()];
        in_use
            .for_each(|number| used.get_mut(number as usize).into_iter().for_each(|it| *it = true));
        for (number, name) in self.names.iter_mut().enumerate() {
            if !used[number] && !name.is_empty() {
                self.numbers.remove(&std::mem::take(name));
                self.unsaved_groups.insert((number / GROUP_NAMES) as u32);
            }
        }
    }

    pub fn encode_group(&self, group: u32) -> Vec<u8> {
        let names = self.names.iter().skip(group as usize * GROUP_NAMES).take(GROUP_NAMES);
        let names = Vec::from_iter(names.map(|name| &**name));
        postcard::to_allocvec(&names).expect("plain data always serialises")
    }

    /// `None` unless it is whole, and the group that comes next.
    pub fn load_group(&mut self, group: u32, bytes: &[u8]) -> Option<()> {
        let names: Vec<&str> = postcard::from_bytes(bytes).ok()?;
        let is_next = (group as usize).checked_mul(GROUP_NAMES) == Some(self.names.len());
        is_next.then(|| self.names.extend(names.into_iter().map(Rc::from)))
    }
}
