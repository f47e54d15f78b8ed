//! Picks the shown messages out of a chat's tree. The rest is abandoned edits and retries.

use retrace_protocol::Time;

#[derive(Clone, Copy)]
pub enum Parent {
    None,
    At(usize),
    /// The message names one that the file does not have.
    Missing,
}

impl Parent {
    /// `found` is the place of the message with that id.
    pub fn named(id: &str, found: Option<usize>) -> Self {
        let is_root = id.is_empty() || id.ends_with("root") || id.starts_with("00000000-0000-");
        found.map_or(if is_root { Self::None } else { Self::Missing }, Self::At)
    }
}

/// The places of the messages from the root down to `leaf`, or else to the newest leaf, each with
/// whether something is missing before it. One whose parent is missing follows the one before it
/// in time.
pub fn shown(messages: &[(Parent, Option<Time>)], leaf: Option<usize>) -> Vec<(usize, bool)> {
    let mut by_time = Vec::from_iter(0..messages.len());
    by_time.sort_by_key(|&at| messages[at].1);
    let mut parents = vec![None; messages.len()];
    let mut is_leaf = vec![true; messages.len()];
    for (rank, &at) in by_time.iter().enumerate() {
        parents[at] = match messages[at].0 {
            Parent::None => None,
            Parent::At(parent) => Some(parent),
            Parent::Missing => rank.checked_sub(1).map(|earlier| by_time[earlier]),
        };
        if let Parent::At(parent) = messages[at].0 {
            is_leaf[parent] = false;
        }
    }
    let leaf = leaf.or_else(|| by_time.iter().copied().rfind(|&at| is_leaf[at]));
    let mut is_seen = vec![false; messages.len()];
    let ancestors = std::iter::successors(leaf, |&at| parents[at]);
    let branch = ancestors.take_while(|&at| !std::mem::replace(&mut is_seen[at], true));
    let mut branch =
        Vec::from_iter(branch.map(|at| (at, matches!(messages[at].0, Parent::Missing))));
    branch.reverse();
    branch
}
