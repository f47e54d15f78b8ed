//! What the targets share: a small word index, and a way to damage good files.

use std::rc::Rc;

use retrace_core::files::{Files, MemoryFiles};
use retrace_core::query;
use retrace_core::words::{Document, WordIndex, WordResults};

pub const TEXTS: [&str; 4] = [
    "Herons wade in the shallows, and a grey heron stands still for hours.",
    "Set max_retry_count, then call flushWriteBuffer; see example.org or Vec<String> in C#.",
    "Crème brûlée in Plzeň. 我们明天去图书馆看书。 パンとバン ภาษาไทย 🦦",
    "The otter and the heron share the river.",
];

pub fn put(index: &mut WordIndex, id: u32) {
    let text = |step: u32| TEXTS[(id + step) as usize % TEXTS.len()];
    let conversation = id % 3 == 1;
    let own_text = if conversation { text(1) } else { "" };
    let url = "https://birds.test/river/heron";
    let (title, secondary) = ("River notes", text(2));
    index.put(id, &Document { title, url, text: text(0), own_text, secondary, conversation });
}

/// Two segments and some deletions, with lists long enough to take several blocks.
pub fn word_files() -> Rc<MemoryFiles> {
    let files = Rc::new(MemoryFiles::default());
    let mut index = WordIndex::open(files.clone());
    for (revision, ids) in [(1, 0..140), (2, 136..144)] {
        ids.for_each(|id| put(&mut index, id));
        index.remove(revision as u32);
        index.commit(revision).unwrap();
    }
    files
}

pub fn search(index: &WordIndex, text: &str) -> Option<WordResults> {
    let calendar = query::Calendar::new(1_781_524_800_000, |_| 3_600_000);
    index.search(&query::parse(text, &calendar), &|_| true, 20).ok()
}

/// A copy of `good`, with an edit for each five bytes: a file, a place, a kind of edit and a value.
/// Edits to files that the product has just written follow its formats with no seeds to keep up.
pub fn damaged(good: &MemoryFiles, edits: &[u8]) -> Rc<MemoryFiles> {
    let names = good.list();
    let read = |name: &String| good.open(name).unwrap().read_all().unwrap();
    let mut contents: Vec<Vec<u8>> = names.iter().map(read).collect();
    for &[file, low, high, kind, value] in edits.as_chunks().0 {
        let bytes = &mut contents[usize::from(file) % names.len()];
        let place = usize::from(u16::from_le_bytes([low, high]));
        let Some(at) = place.checked_rem(bytes.len()) else { continue };
        match kind % 8 {
            0 => bytes.truncate(at),
            1 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = value),
            2 => bytes[at] = bytes[at].wrapping_add(value),
            _ => bytes[at] = value,
        }
    }
    let files = MemoryFiles::default();
    for (name, bytes) in names.iter().zip(contents) {
        files.create(name).unwrap().write_at(0, &bytes).unwrap();
    }
    Rc::new(files)
}
