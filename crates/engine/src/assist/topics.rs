//! Groups items by the words that their titles share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use retrace_core::text::{Language, is_unspaced};
use retrace_protocol::Item;

use super::question::telling_words;
use super::wanted::Wording;

/// A text is about a word when its opening has it this often.
const MENTIONS: usize = 2;
/// Words that titles share whatever they are about.
const NO_TOPIC: &str = "new|old|best|top|good|great|big|small|first|last|next|latest|free|easy|\
    simple|quick|complete|ultimate|official|online|guide|review|reviews|tips|introduction|overview|\
    tutorial|part|home|page|news|update|updates|blog|video|chat|question|help|get|getting|make|\
    making|use|using|way|ways|thing|things|need|know|day|days|night|morning|week|year|years|time|today|one|two|says|\
    neu|neue|neues|nouveau|nouvelle|nuevo|nueva";

pub struct Topic {
    /// A shared word, or a site. `None` for the items that fit nowhere.
    pub name: Option<String>,
    /// Indexes into the items, in their order.
    pub members: Vec<usize>,
}

/// Each word's stem and spelling.
fn stems(text: &str) -> impl Iterator<Item = (String, &str)> {
    let is_name = |word: &&str| word.len() > 2 && word.starts_with(char::is_alphabetic);
    let stem = |word: &str| match word.starts_with(is_unspaced) {
        true => word.to_owned(),
        false => Language::of(&[]).stem(&word.to_lowercase()),
    };
    let tells = |word: &&str| !Wording::of(word).has(NO_TOPIC);
    telling_words(text)
        .into_iter()
        .filter(is_name)
        .filter(tells)
        .map(move |word| (stem(word), word))
}

/// Each item comes with the opening of its text. The largest topic is first.
pub fn group(items: &[(&Item, &str)]) -> Vec<Topic> {
    let mut by_word = BTreeMap::<String, (&str, BTreeSet<usize>)>::new();
    for (index, (item, _)) in items.iter().enumerate() {
        // A site puts its own name in every title.
        let is_site = |word: &str| item.site.split('.').any(|it| it.eq_ignore_ascii_case(word));
        for (stem, word) in stems(&item.title).filter(|(_, word)| !is_site(word)) {
            by_word.entry(stem).or_insert((word, BTreeSet::new())).1.insert(index);
        }
    }
    let mut by_site = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (index, (item, opening)) in items.iter().enumerate() {
        let mut mentions = BTreeMap::<String, usize>::new();
        stems(opening).for_each(|(stem, _)| *mentions.entry(stem).or_default() += 1);
        for (stem, _) in mentions.iter().filter(|&(_, &count)| count >= MENTIONS) {
            by_word.get_mut(stem).into_iter().for_each(|(_, members)| members.extend([index]));
        }
        if !item.site.is_empty() {
            by_site.entry(&item.site).or_default().insert(index);
        }
    }

    let mut left = BTreeSet::from_iter(0..items.len());
    let by_word = by_word.into_values().filter(|it| it.1.len() > 1).map(|(word, members)| {
        let titles = Vec::from_iter(members.iter().map(|&at| items[at].0.title.as_str()));
        (shared_name(&capitalised(word), &titles), members)
    });
    let mut topics = take_largest(by_word.collect(), &mut left);
    let by_site = by_site.into_iter().map(|(site, members)| (site.to_owned(), members));
    topics.extend(take_largest(by_site.collect(), &mut left));
    topics.extend((!left.is_empty()).then(|| Topic { name: None, members: Vec::from_iter(left) }));
    topics
}

/// Takes the group with the most items left, for as long as that is two or more.
fn take_largest(
    mut groups: Vec<(String, BTreeSet<usize>)>,
    left: &mut BTreeSet<usize>,
) -> Vec<Topic> {
    let mut topics = Vec::new();
    loop {
        groups.retain_mut(|(_, members)| {
            members.retain(|member| left.contains(member));
            members.len() > 1
        });
        // Of two words that cover as much, the longer says more.
        let largest = groups.iter().min_by_key(|(name, it)| Reverse((it.len(), name.len())));
        let Some((name, members)) = largest else { return topics };
        left.retain(|member| !members.contains(member));
        topics.push(Topic { name: Some(name.clone()), members: members.iter().copied().collect() });
    }
}

/// `word`, with the words of a name that stand beside it in every title that has it: "New York".
fn shared_name(word: &str, titles: &[&str]) -> String {
    let placed = titles.iter().filter_map(|title| {
        let words = Vec::from_iter(
            title.split(' ').map(|it| it.trim_matches(|c: char| !c.is_alphanumeric())),
        );
        Some((words.iter().position(|it| it.to_lowercase() == word.to_lowercase())?, words))
    });
    let placed = Vec::from_iter(placed);
    let shared = |offset: isize| {
        let mut beside =
            placed.iter().map(|(at, words)| words.get(at.checked_add_signed(offset)?).copied());
        let first = beside.next()??;
        let is_name = first.starts_with(char::is_uppercase) && !telling_words(first).is_empty();
        (is_name && placed.len() > 1 && beside.all(|it| it == Some(first))).then_some(first)
    };
    let before = Vec::from_iter((1..=2).map_while(|by| shared(-by)));
    let name = before.into_iter().rev().chain([word]).chain((1..=2).map_while(shared));
    Vec::from_iter(name).join(" ")
}

fn capitalised(word: &str) -> String {
    if word.contains(char::is_uppercase) {
        return word.to_owned();
    }
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
