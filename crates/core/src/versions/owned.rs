//! Merges a reading of a thread or a video, whose paragraphs say what they belong to.
//!
//! Each post is compared only with itself, so one that is folded, unmounted or on another page has
//! not changed, and neither has a thread that is sorted anew. Takes O(n log n) time.

use retrace_protocol::paragraph::{Owner, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::moments;
use super::shown::{PageReading, Paragraph, merged, words_of};
use crate::page_text::{form, words};
use crate::paragraphs::Context;

/// A post that has shrunk to this, as to "[deleted]", has only been taken down.
const NOTICE_BYTES: usize = 40;

#[derive(Default)]
struct Post<'a> {
    /// The gate may have kept it out.
    byline: Option<Paragraph<'a>>,
    parent: Option<Owner>,
    body: Vec<Paragraph<'a>>,
}

#[derive(Default)]
struct Parts<'a> {
    order: Vec<Owner>,
    posts: FxHashMap<Owner, Post<'a>>,
    /// Main text that the site's rule did not account for.
    loose: Vec<Paragraph<'a>>,
    moments: Vec<(u32, Paragraph<'a>)>,
}

impl<'a> Parts<'a> {
    fn of(paragraphs: impl Iterator<Item = Paragraph<'a>>) -> Self {
        let mut parts = Self::default();
        for paragraph in paragraphs {
            let form = form(paragraph.marked);
            match form.owner {
                None => parts.loose.push(paragraph),
                Some(Owner::Moment { second }) => parts.moments.push((second, paragraph)),
                Some(owner) => {
                    let post = parts.posts.entry(owner).or_insert_with(|| {
                        parts.order.push(owner);
                        Post::default()
                    });
                    if let Some(Shape::Byline { parent }) = form.shape {
                        post.byline = Some(paragraph);
                        post.parent = parent.map(|id| Owner::Post { id });
                    } else {
                        post.body.push(paragraph);
                    }
                }
            }
        }
        parts
    }
}

fn marked<'a>(paragraphs: &[Paragraph<'a>]) -> Vec<&'a str> {
    paragraphs.iter().map(|it| it.marked).collect()
}

fn bytes(paragraphs: &[Paragraph]) -> usize {
    words_of(paragraphs).into_iter().map(str::len).sum()
}

impl<'a> Post<'a> {
    fn take(&mut self, shown: Self, page: &PageReading) {
        self.take_byline(&shown, page);
        let stored = FxHashSet::from_iter(words_of(&self.body));
        let is_notice = bytes(&shown.body) <= NOTICE_BYTES
            && bytes(&shown.body) * 2 < bytes(&self.body)
            && !words_of(&shown.body).iter().any(|it| stored.contains(it));
        if is_notice {
            return;
        }
        let merge = |same_visit| {
            merged(&self.body, &marked(&shown.body), Context { same_visit, rewritten: &[] }, page)
        };
        // What a visit itself writes over, as a translation does, would be in no dated copy.
        let is_of_this_visit = self.body.iter().any(|it| it.read.0 >= page.opened_at);
        let body = merge(false).or_else(|| is_of_this_visit.then(|| merge(true))?);
        self.body = body.unwrap_or(shown.body);
    }

    /// A byline only gains. An account may be deleted, and a link to one reply omits its parent.
    fn take_byline(&mut self, shown: &Self, page: &PageReading) {
        let Some(new) = shown.byline else { return };
        let own = self.byline.get_or_insert(new);
        own.note_shown(page);
        let says = |word: &str| words(new.marked).split(' ').any(|it| it == word);
        if words(own.marked).split(' ').all(says)
            && (shown.parent.is_some() || self.parent.is_none())
        {
            (own.marked, self.parent) = (new.marked, shown.parent);
        }
    }
}

/// The shown posts in the page's order, in the places that those of them which are stored had.
fn interleaved(stored: &[Owner], shown: &[Owner]) -> Vec<Owner> {
    let [is_stored, is_shown] = [stored, shown].map(FxHashSet::from_iter);
    let mut runs = shown.split_inclusive(|post| is_stored.contains(post));
    let mut order = Vec::new();
    for post in stored {
        match is_shown.contains(post) {
            true => order.extend(runs.next().into_iter().flatten()),
            false => order.push(*post),
        }
    }
    order.extend(runs.flatten());
    // Stable, so posts without a number stay as they are.
    order.sort_by_key(|post| if let Owner::NumberedPost { number } = post { *number } else { 0 });
    order
}

/// Each post, then its replies, otherwise in `order`.
fn threaded<'a>(order: &[Owner], mut posts: FxHashMap<Owner, Post<'a>>) -> Vec<Paragraph<'a>> {
    let mut replies = FxHashMap::<Option<Owner>, Vec<Owner>>::default();
    for post in order.iter().rev() {
        let parent = posts.get(post).and_then(|it| it.parent).filter(|it| posts.contains_key(it));
        replies.entry(parent).or_default().push(*post);
    }
    // Beneath the first level lie all again, for posts that claim to answer one another.
    let mut stack = Vec::from_iter(order.iter().rev().copied());
    stack.extend(replies.remove(&None).into_iter().flatten());
    let mut paragraphs = Vec::new();
    while let Some(owner) = stack.pop() {
        let Some(Post { byline, body, .. }) = posts.remove(&owner) else { continue };
        paragraphs.extend(byline.into_iter().chain(body));
        stack.extend(replies.remove(&Some(owner)).into_iter().flatten());
    }
    paragraphs
}

pub(super) fn merge<'a>(
    stored: &[Paragraph<'a>],
    shown: &[&'a str],
    page: &PageReading,
) -> Vec<Paragraph<'a>> {
    let mut old = Parts::of(stored.iter().copied());
    let mut new = Parts::of(shown.iter().map(|it| Paragraph::new(it, page)));
    // Only an opening post may be a bare link or picture. Another's words were kept out.
    let opening = new.order.first().copied();
    new.posts.retain(|owner, post| !post.body.is_empty() || Some(*owner) == opening);
    new.order.retain(|owner| new.posts.contains_key(owner));

    let order = interleaved(&old.order, &new.order);
    for (owner, post) in new.posts {
        old.posts.entry(owner).or_default().take(post, page);
    }
    let mut all = threaded(&order, old.posts);
    let only_adds = Context { same_visit: true, rewritten: &[] };
    let mut loose = merged(&old.loose, &marked(&new.loose), only_adds, page).unwrap_or(old.loose);
    let in_posts = FxHashSet::from_iter(if loose.is_empty() { Vec::new() } else { words_of(&all) });
    loose.retain(|it| !in_posts.contains(words(it.marked)));
    all.extend(loose);
    all.extend(moments::merge(old.moments, new.moments, page));
    all
}
