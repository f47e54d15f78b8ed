//! MiniSearch's serialised index: versions 1 and 2 are read, and 2 is written.

use std::collections::BTreeMap;

use serde::de::{IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::from_str;
use serde_json::value::RawValue;

use super::{Config, Error, MiniSearch, up_to_last_present};
use crate::index::Verdict;
use crate::index::documents::Documents;
use crate::index::postings::{MAX_FREQUENCY, Posting};
use crate::index::segment::Segment;
use crate::index::writer::SegmentWriter;

/// From short id to frequency.
type Frequencies = BTreeMap<u32, u32>;
type ByField<T> = BTreeMap<usize, T>;

/// All but `documentIds` and `storedFields`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved<Terms> {
    document_count: u32,
    next_id: u32,
    field_ids: BTreeMap<String, usize>,
    field_length: BTreeMap<u32, Vec<Option<u32>>>,
    average_field_length: Vec<Option<f64>>,
    #[serde(default)]
    dirt_count: u32,
    index: Terms,
    serialization_version: u32,
}

/// The parts that only JavaScript can hold, as JSON objects keyed by short id.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Loaded<'a> {
    #[serde(borrow)]
    pub document_ids: &'a RawValue,
    #[serde(borrow)]
    pub stored_fields: &'a RawValue,
}

#[derive(Deserialize)]
struct VersionOne {
    ds: Frequencies,
}

impl MiniSearch {
    pub fn load(json: &str, config: Config) -> Result<(Self, Loaded<'_>), Error> {
        let saved: Saved<&RawValue> = from_str(json)?;
        let loaded: Loaded = from_str(json)?;
        let lists = read_lists(saved.index.get(), saved.serialization_version)?;
        let mut fields: Vec<_> = saved.field_ids.into_iter().map(|(name, id)| (id, name)).collect();
        fields.sort_unstable();
        if !fields.iter().map(|field| field.0).eq(0..fields.len()) {
            return Err(Error::Invalid("fieldIds must count up from 0".into()));
        }
        let mut search = Self::with_fields(config, fields.into_iter().map(|it| it.1).collect())?;
        for (average, saved) in search.average_lengths.iter_mut().zip(saved.average_field_length) {
            *average = saved.unwrap_or_default();
        }
        from_str::<BTreeMap<u32, IgnoredAny>>(loaded.stored_fields.get())?;
        let ids: BTreeMap<u32, IgnoredAny> = from_str(loaded.document_ids.get())?;
        let mut documents = Documents::new(search.field_names.len());
        for &id in ids.keys() {
            let saved = saved.field_length.get(&id).into_iter().flatten();
            let lengths = saved.map(|length| length.unwrap_or(0)).chain(std::iter::repeat(0));
            documents.push(id, &lengths.take(documents.fields).collect::<Vec<_>>());
        }
        search.document_count = documents.count();
        search.next_id = ids.keys().last().map_or(0, |id| id.saturating_add(1)).max(saved.next_id);
        search.first_added_id = search.next_id;
        search.index.replace(&[], Some(build_segment(lists, documents)?));
        Ok((search, loaded))
    }

    /// What JavaScript completes with `documentIds` and `storedFields`.
    pub fn to_json(&mut self) -> Result<String, Error> {
        let reader = self.index.reader()?;
        let mut field_length = BTreeMap::new();
        reader.documents(|_, id, lengths| {
            let present = |&length: &u32| (length > 0).then_some(length);
            field_length.insert(id, up_to_last_present(lengths).iter().map(present).collect());
        });
        let mut index = Vec::new();
        for term in reader.find("", |_, _| Verdict::TAKE)? {
            let mut lists = ByField::new();
            for field in 0..self.field_names.len() {
                let mut list = Vec::new();
                reader.postings(&term, field, |at, frequency| {
                    list.push((reader.key(at), frequency))
                })?;
                lists.extend((!list.is_empty()).then(|| (field, Frequencies::from_iter(list))));
            }
            index.extend((!lists.is_empty()).then_some((term.text, lists)));
        }
        let saved = Saved {
            document_count: self.document_count,
            next_id: self.next_id,
            field_ids: self.field_names.iter().cloned().zip(0..).collect(),
            field_length,
            average_field_length: self.average_lengths.iter().copied().map(Some).collect(),
            dirt_count: 0,
            index,
            serialization_version: 2,
        };
        Ok(serde_json::to_string(&saved)?)
    }
}

type Lists = Vec<(String, usize, Frequencies)>;

fn read_lists(json: &str, version: u32) -> Result<Lists, Error> {
    fn read<'a, T: Deserialize<'a>>(
        json: &'a str,
        unwrap: fn(T) -> Frequencies,
    ) -> Result<Lists, Error> {
        let terms: Vec<(WellFormed, ByField<T>)> = from_str(json)?;
        let mut lists = Lists::new();
        for (WellFormed(term), fields) in terms {
            lists.extend(
                fields.into_iter().map(|(field, list)| (term.clone(), field, unwrap(list))),
            );
        }
        Ok(lists)
    }
    match version {
        1 => read(json, |list: VersionOne| list.ds),
        2 => read(json, |list| list),
        _ => Err(Error::Invalid(format!("cannot deserialize incompatible version {version}"))),
    }
}

/// Postings of documents that are not listed are those of discarded ones, and are dropped.
fn build_segment(mut lists: Lists, documents: Documents) -> Result<Segment, Error> {
    lists.sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
    let mut writer = SegmentWriter::default();
    let mut postings: Vec<Posting> = Vec::new();
    // Terms that differed only in lone surrogates are now the same term.
    for same in lists.chunk_by(|a, b| (&a.0, a.1) == (&b.0, b.1)) {
        let (term, field, _) = &same[0];
        let invalid = |what: &str| Err(Error::Invalid(format!("the term {term:?} has {what}")));
        if *field >= documents.fields {
            return invalid("a field that is not in fieldIds");
        }
        postings.clear();
        for (&id, &frequency) in same.iter().flat_map(|list| &list.2) {
            if !(1..=MAX_FREQUENCY).contains(&frequency) {
                return invalid(&format!("a frequency of {frequency}"));
            }
            let posting = |document| Posting { document, frequency, extra_bytes: 0 };
            postings.extend(documents.find(id).map(posting));
        }
        postings.sort_by_key(|posting| posting.document);
        postings.dedup_by(|later, first| {
            let same = later.document == first.document;
            if same {
                first.frequency = (first.frequency + later.frequency).min(MAX_FREQUENCY);
            }
            same
        });
        writer.add(term, *field, &postings, &[]);
    }
    Ok(Segment::new(writer.finish(&documents).into_memory(), documents))
}

/// A string whose lone surrogates became U+FFFD, as they do in all text that reaches WASM.
struct WellFormed(String);

impl<'de> Deserialize<'de> for WellFormed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(WellFormed(String::new()))
    }
}

impl Visitor<'_> for WellFormed {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a term")
    }

    fn visit_bytes<E>(mut self, bytes: &[u8]) -> Result<Self, E> {
        for chunk in bytes.utf8_chunks() {
            self.0.push_str(chunk.valid());
            // Each of a surrogate's three bytes is a chunk of its own; the first is always this.
            self.0.extend((chunk.invalid() == [0xed]).then_some(char::REPLACEMENT_CHARACTER));
        }
        Ok(self)
    }
}
