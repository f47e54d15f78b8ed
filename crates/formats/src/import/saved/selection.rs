//! Picks a saved page's main text: the smallest element that holds most of its prose, without the
//! furniture inside it. Other prose, such as comments, follows as secondary text.
//!
//! A live page is read by `extension/content/page`, which has styles and layout to go by.

use std::ops::Range;

use retrace_protocol::paragraph::Shape;

use super::furniture::Hint;
use super::outline::{Block, Outline, marked};

/// Shorter paragraphs are mostly labels.
const PROSE_BYTES: usize = 50;
/// A paragraph with no more than this beside its links is only a pointer.
const POINTER_BYTES: usize = 25;

fn prose(block: &Block) -> usize {
    let unlinked = block.text.len() - block.link_bytes;
    if unlinked >= PROSE_BYTES && unlinked > block.link_bytes { unlinked } else { 0 }
}

fn is_pointer(block: &Block) -> bool {
    let unlinked = block.text.len() - block.link_bytes;
    matches!(block.form.shape, None | Some(Shape::Quote))
        && unlinked < block.link_bytes.min(POINTER_BYTES)
}

/// Gives the sum over any range of blocks.
fn sums(amounts: Vec<usize>) -> impl Fn(&Range<usize>) -> usize {
    let mut sums = vec![0];
    amounts.into_iter().for_each(|amount| sums.push(sums[sums.len() - 1] + amount));
    move |range| sums[range.end] - sums[range.start]
}

/// For each block, whether any of the ranges holds it.
fn covered<'a>(count: usize, ranges: impl Iterator<Item = &'a Range<usize>>) -> Vec<bool> {
    let mut changes = vec![0; count + 1];
    for range in ranges {
        changes[range.start] += 1;
        changes[range.end] -= 1;
    }
    let depths = changes[..count].iter().scan(0, |depth, change| {
        *depth += change;
        Some(*depth > 0)
    });
    depths.collect()
}

pub fn main_text(Outline { blocks, regions, .. }: &Outline) -> String {
    let all = 0..blocks.len();
    let hinted = |hint| regions.iter().filter(move |it| it.hint == hint).map(|it| &it.blocks);
    let prose_outside = |masks: &[&[bool]]| {
        let counts = |at: usize| !masks.iter().any(|mask| mask[at]);
        sums(all.clone().map(|at| if counts(at) { prose(&blocks[at]) } else { 0 }).collect())
    };

    // Comments may outweigh the article. With no article, as in a forum, they are the text.
    let mut is_comment = covered(blocks.len(), hinted(Hint::Comments));
    if prose_outside(&[&is_comment])(&all) * 20 < prose_outside(&[])(&all) {
        is_comment.fill(false);
    }
    // What holds most of the prose is no furniture, whatever it is called.
    let prose_in = prose_outside(&[&is_comment]);
    let furniture = hinted(Hint::Furniture).filter(|it| prose_in(it) * 2 <= prose_in(&all));
    let is_furniture = covered(blocks.len(), furniture);

    let prose_in = prose_outside(&[&is_comment, &is_furniture]);
    let holds_most = |it: &&Range<usize>| it.len() > 1 && prose_in(it) * 5 > prose_in(&all) * 4;
    let smallest = |hint| hinted(hint).find(holds_most);
    let main = smallest(Hint::Content).or_else(|| smallest(Hint::Box)).unwrap_or(&all);

    let is_text = |at: &usize| main.contains(at) && !is_furniture[*at] && !is_comment[*at];
    let mut chosen =
        Vec::from_iter(all.clone().filter(|at| is_text(at) && !is_pointer(&blocks[*at])));
    if prose_in(main) == 0 {
        // A list of links, say, is all that it has.
        chosen = all.clone().filter(is_text).collect();
    }
    if chosen.is_empty() {
        return marked(blocks.iter().map(|block| (block, false)));
    }
    let others =
        all.clone().filter(|&at| !is_text(&at) && !is_furniture[at] && prose(&blocks[at]) > 0);
    let chosen = chosen.into_iter().map(|at| (&blocks[at], false));
    marked(chosen.chain(others.map(|at| (&blocks[at], true))))
}
