//! The index against a plain twin: a map of texts that is searched by reading them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::pages::SegmentBytes;
use super::testing::seeded;
use super::*;
use crate::files::{Files, MemoryFiles};

const FIELDS: usize = 2;

struct Spaces;

impl Analysis for Spaces {
    const POSITIONS: bool = true;

    fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        text.split_whitespace().map(move |word| start(word)..start(word) + word.len())
    }

    fn terms(token: &str, mut each: impl FnMut(&str)) {
        each(token);
    }

    fn length(tokens: u32, _: u32) -> u32 {
        tokens
    }
}

type Twin = BTreeMap<u32, [String; FIELDS]>;
/// Each occurrence: its term, key and place.
type Contents = BTreeSet<(String, u32, Place)>;

fn twin_contents(twin: &Twin) -> Contents {
    let mut contents = Contents::new();
    for (&key, texts) in twin {
        for (field, text) in (0u64..).zip(texts) {
            let words = (0..).zip(text.split_whitespace());
            contents.extend(words.map(|(at, word)| (word.to_owned(), key, field << 32 | at)));
        }
    }
    contents
}

fn contents(index: &mut Index) -> FileResult<Contents> {
    let reader = index.reader()?;
    let mut contents = Contents::new();
    let (mut plain, mut lengths) = (Vec::new(), Vec::new());
    reader.documents(|document, _, lengths| plain.push((document, lengths[1])));
    reader.field_lengths(1, |document, length| lengths.push((document, length)));
    assert!(reader.live().iter().eq(plain.iter().map(|&(document, _)| document)));
    assert!(lengths.iter().eq(plain.iter().filter(|(_, length)| *length > 0)));
    for term in reader.find("", |_, _| Verdict::TAKE)? {
        let mut documents = Bits::default();
        for field in 0..FIELDS {
            reader.postings(&term, field, |document, _| documents.insert(document))?;
        }
        let mut positions = Positions::new(&reader, vec![&term], &[0, 1], &documents);
        for document in documents.iter() {
            let occurrence = |&place| (term.text.clone(), reader.key(document), place);
            contents.extend(positions.within(document)?.iter().map(occurrence));
        }
    }
    Ok(contents)
}

fn put(index: &mut Index, key: u32, texts: &[String; FIELDS]) {
    index.put::<Spaces>(key, &texts.each_ref().map(|text| Some(text.as_str())));
}

fn open(files: &Rc<MemoryFiles>) -> StoredIndex {
    let mut store = StoredIndex::open(files.clone(), FIELDS);
    store.work_per_step = 5_000;
    store
}

#[derive(Debug, Clone)]
enum Action {
    Put(u32, [String; FIELDS]),
    Remove(u32),
    Search,
    Commit,
    Maintain(bool),
    /// Lets this many changes to files through, and fails the next.
    Fail(u64),
    Restart,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let text = |words| vec("[abé]{1,6}|a{15,18}", 0..words).prop_map(|words| words.join(" "));
    let action = prop_oneof![
        6 => (0..12u32, [text(4), text(160)]).prop_map(|(key, texts)| Action::Put(key, texts)),
        2 => (0..12u32).prop_map(Action::Remove),
        1 => Just(Action::Search),
        4 => Just(Action::Commit),
        6 => any::<bool>().prop_map(Action::Maintain),
        1 => (0..8u64).prop_map(Action::Fail),
        1 => Just(Action::Restart),
    ];
    vec(action, 0..70)
}

/// The textbook table, with no band and no sharing.
fn plain_distance(a: &str, b: &str, swaps: bool) -> u32 {
    let [a, b] = [a, b].map(|text| text.encode_utf16().collect::<Vec<_>>());
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = if i == 0 || j == 0 {
                (i + j) as u32
            } else {
                let replaced = table[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]);
                replaced.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1)
            };
            if swaps && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
    }
    table[a.len()][b.len()]
}

fn sample(key: u32) -> [String; FIELDS] {
    let words = (0..150).map(|nth| format!("w{}é", (nth * nth + key) % 211));
    [format!("only{key}only"), words.collect::<Vec<_>>().join(" ")]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_history_of_changes_faults_and_restarts_matches_the_twin(actions in actions()) {
        let files = Rc::new(MemoryFiles::default());
        let (mut store, mut twin) = (open(&files), Twin::new());
        // The key that each revision changed.
        let mut log = Vec::new();
        for action in actions {
            match action {
                Action::Put(key, texts) => {
                    put(&mut store.index, key, &texts);
                    twin.insert(key, texts);
                    log.push(key);
                }
                Action::Remove(key) => {
                    store.index.remove(key);
                    twin.remove(&key);
                    log.push(key);
                }
                Action::Search => prop_assert_eq!(contents(&mut store.index)?, twin_contents(&twin)),
                Action::Commit => _ = store.commit(log.len() as u64),
                Action::Maintain(purge) => _ = store.maintain(purge),
                Action::Fail(after) => files.faults.fail(after, 1),
                Action::Restart => {
                    let known = store.revision();
                    store = open(&files);
                    prop_assert!(store.revision() >= known);
                    for key in &log[store.revision() as usize..] {
                        match twin.get(key) {
                            Some(texts) => put(&mut store.index, *key, texts),
                            None => store.index.remove(*key),
                        }
                    }
                }
            }
        }
        files.faults.heal();
        store.commit(log.len() as u64)?;
        while store.maintain(true)? {}
        let mut index = open(&files).index;
        prop_assert_eq!(contents(&mut index)?, twin_contents(&twin));
        prop_assert!((0..12).all(|key| index.lengths(key).is_some() == twin.contains_key(&key)));
        prop_assert_eq!(files.list().len(), index.segments.len() + 1);
    }

    #[test]
    fn scans_find_what_a_plain_filter_does(
        terms in vec("[abcé😀😁ｚ]{1,7}|ab{260}[ab]{1,3}", 0..900),
        word in "[abé😀ｚ]{0,7}|ab{261}",
        prefix in "[ab]{0,2}",
        limit in 0..5u32,
        swaps: bool,
    ) {
        let mut index = Index::new(FIELDS);
        for (key, half) in (0..).zip(terms.chunks(600)) {
            put(&mut index, key, &[half.join(" "), String::new()]);
            index.seal();
        }
        let mut edits = Edits::new(&word, limit, swaps);
        let found = index.reader()?.find(&prefix, |term, shared| edits.judge(term, shared))?;
        let near = |term: &String| term.chars().count().abs_diff(word.chars().count()) < 20;
        let plain: BTreeMap<_, _> = (terms.into_iter().filter(near))
            .map(|term| (plain_distance(&word, &term, swaps), term))
            .filter(|(distance, term)| *distance <= limit && term.starts_with(&prefix))
            .map(|(distance, term)| (term, distance))
            .collect();
        let found: Vec<_> = found.into_iter().map(|term| (term.text, term.distance)).collect();
        prop_assert_eq!(found, plain.into_iter().collect::<Vec<_>>());
    }

    #[test]
    fn the_commonest_terms_are_those_of_a_plain_count(
        texts in vec(vec("[a-e]{1,5}", 0..90), 0..20),
        prefix in "[a-e]{0,2}",
    ) {
        let (mut index, mut counts) = (Index::new(FIELDS), BTreeMap::new());
        for (key, words) in (0..).zip(&texts) {
            put(&mut index, key, &[words.join(" "), String::new()]);
            for word in BTreeSet::from_iter(words).into_iter().filter(|it| it.starts_with(&prefix)) {
                *counts.entry(word).or_insert(0) += 1;
            }
        }
        let found = index.reader()?.commonest(&prefix, 6)?;
        let mut plain: Vec<u32> = counts.values().copied().collect();
        plain.sort_by(|a, b| b.cmp(a));
        plain.truncate(6);
        prop_assert_eq!(found.iter().map(|term| counts[&term.text]).collect::<Vec<_>>(), plain);
    }
}

#[test]
fn a_purge_leaves_no_version_of_a_removed_document() {
    let files = Rc::new(MemoryFiles::default());
    let on_disk = |word: &str| {
        let bytes = files.list().into_iter().flat_map(|name| files.open(&name).unwrap().read_all());
        bytes.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    };
    let mut store = open(&files);
    for (first, word) in [(1, "marmot"), (20, "pika")] {
        (first..first + 9).for_each(|key| put(&mut store.index, key, &sample(key)));
        put(&mut store.index, 0, &[word.into(), String::new()]);
        store.commit(1).unwrap();
    }
    store.index.remove(0);
    store.commit(2).unwrap();
    let mut store = open(&files);
    while store.maintain(false).unwrap() {}
    assert!(on_disk("marmot") && on_disk("pika"));
    while store.maintain(true).unwrap() {}
    assert!(!on_disk("marmot") && !on_disk("pika"));
}

#[test]
fn an_index_gains_a_field_without_being_rebuilt() {
    let files = Rc::new(MemoryFiles::default());
    let mut store = StoredIndex::open(files.clone(), 1);
    store.index.put::<Spaces>(0, &[Some("heron")]);
    store.index.put::<Spaces>(1, &[Some("egret")]);
    store.commit(1).unwrap();

    let mut store = open(&files);
    put(&mut store.index, 2, &sample(2));
    let twin = Twin::from([(0, ["heron".into(), String::new()]), (2, sample(2))]);
    store.index.remove(1);
    assert_eq!(contents(&mut store.index).unwrap(), twin_contents(&twin));
    store.commit(2).unwrap();
    while store.maintain(true).unwrap() {}
    assert_eq!(contents(&mut open(&files).index).unwrap(), twin_contents(&twin));
}

#[test]
fn merging_keeps_segments_few() {
    let mut store = open(&Rc::new(MemoryFiles::default()));
    for key in 0..100 {
        put(&mut store.index, key, &sample(key));
        store.commit(key.into()).unwrap();
        while store.maintain(false).unwrap() {}
        assert!(store.index.segments.len() < 8);
    }
}

#[test]
fn a_changed_byte_in_any_file_is_noticed() {
    let files = Rc::new(MemoryFiles::default());
    let mut store = open(&files);
    (0..40).for_each(|key| put(&mut store.index, key, &sample(key)));
    store.commit(1).unwrap();
    for file in files.list().iter().filter_map(|name| files.open(name)) {
        for (at, byte) in (0..).zip(file.read_all().unwrap()).step_by(97) {
            file.write_at(at, &[byte ^ 4]).unwrap();
            let mut store = open(&files);
            let refused = matches!(contents(&mut store.index), Err(FileError::Corrupt(_)));
            assert!(refused || store.revision() == 0, "byte {at}");
            file.write_at(at, &[byte]).unwrap();
        }
    }
}

/// In memory there are no checksums, so this reaches the decoders behind them.
#[test]
fn no_bytes_make_a_segment_panic() {
    let mut index = Index::new(FIELDS);
    (0..3).for_each(|key| put(&mut index, key, &sample(key)));
    let SegmentBytes::Memory(bytes) = index.tail.seal().source else { unreachable!() };
    let mut refused = 0;
    for at in 0..bytes.len() {
        let mut bytes = bytes.clone();
        bytes[at] ^= [1, 0x80, 0xff, 0x1c][at % 4];
        let read = Segment::open(SegmentBytes::Memory(bytes), FIELDS).and_then(|segment| {
            let mut index = Index { segments: vec![segment], ..Index::new(FIELDS) };
            let mut edits = Edits::new("w17é", 1, true);
            index.reader()?.find("", |term, shared| edits.judge(term, shared))?;
            contents(&mut index)?;
            index.remove(1);
            index.compact()
        });
        refused += usize::from(read.is_err());
    }
    assert!(refused > bytes.len() / 4, "{refused} of {}", bytes.len());
}
