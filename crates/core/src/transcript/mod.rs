//! Merges partial views of a conversation.
//!
//! A chat page mounts a few turns at a time, so a transcript is a list of *runs*: turns known to
//! follow one another, with a gap before each run but the one that starts the chat. A window that
//! overlaps runs joins them; one that overlaps nothing becomes a new run.
//!
//! A page can be wrong about where a chat starts or ends, and a turn leaving the page is not a
//! deletion. So stored turns are dropped only on evidence of another branch: a known turn followed
//! by something other than what followed it before.

mod align;
mod attachments;
mod cut;
mod finder;
mod likeness;
mod splice;
#[cfg(test)]
mod tests;

use retrace_protocol::{Role, Turn};

pub use attachments::attach;
pub use cut::cut_to_fit;
pub(crate) use finder::{Finder, letters, opening, retains};
use likeness::{abridges, breaks_off};
use splice::Splice;

#[derive(Default)]
struct Run {
    turns: Vec<Turn>,
    /// Which of the window's runs landed here, if any.
    piece: Option<usize>,
}

/// Adds the turns that a page shows now to the stored ones. `reaches_end` says that the window's
/// last turn is the chat's last, and finished: without it, a last reply never replaces a fuller
/// one or starts a branch. Takes time linear in the text for each run of the window.
pub fn merge_window(stored: &[Turn], window: &[Turn], reaches_end: bool) -> Vec<Turn> {
    if reaches_end && restarts(stored, window) {
        return window.to_vec();
    }
    merge(stored, window, Splice { reaches_end, keeps_stored_text: false })
}

/// Combines a stored chat with a whole copy from an export, whose ids and Markdown may differ.
/// The export fills the gaps, and turns written since it was made stay. Where the two are on
/// different branches the later one wins, or the longer where they are not both dated.
pub fn fuller(stored: &[Turn], whole: &[Turn]) -> Vec<Turn> {
    let merged = merge(whole, stored, Splice { reaches_end: false, keeps_stored_text: true });
    let both_start = [stored, whole].iter().all(|turns| starts_chat(turns));
    let unrelated = both_start && merged.len() == stored.len() + whole.len();
    let branched = merged.len() < whole.len()
        || whole.iter().zip(&merged).any(|(exported, kept)| exported.text != kept.text);
    if !unrelated && !branched {
        return merged;
    }
    let ours = if unrelated { stored.to_vec() } else { merged };
    let last_time = |turns: &[Turn]| turns.last().and_then(|turn| turn.time);
    let export_wins = match (last_time(&ours), last_time(whole)) {
        (Some(our_time), Some(export_time)) if our_time != export_time => export_time > our_time,
        _ => whole.len() >= ours.len(),
    };
    if export_wins { whole.to_vec() } else { ours }
}

fn starts_chat(turns: &[Turn]) -> bool {
    turns.first().is_some_and(|turn| !turn.gap_before)
}

/// Editing the first prompt leaves one exchange, with no known turn before it to branch from.
fn restarts(stored: &[Turn], window: &[Turn]) -> bool {
    let [prompt, reply] = window else { return false };
    if !starts_chat(window) || reply.gap_before || prompt.role != Role::User {
        return false;
    }
    let is_same = |old: &Turn, new: &Turn| match (&old.id, &new.id) {
        (Some(old_id), Some(new_id)) => old_id == new_id,
        _ => abridges(new, old),
    };
    // The edited prompt may have been stored while its reply streamed, alone or with its start.
    let old_branch = match stored {
        [first, next, ..] if next.gap_before && is_same(first, prompt) => &stored[1..],
        [first, start, next, ..]
            if next.gap_before
                && is_same(first, prompt)
                && start.text != reply.text
                && (is_same(start, reply) || breaks_off(start, reply)) =>
        {
            &stored[2..]
        }
        _ => stored,
    };
    let same_reply = old_branch
        .get(1)
        .is_some_and(|old| reply.text.len() >= align::TELLING_BYTES && abridges(reply, old));
    old_branch.first().is_some_and(|first| !abridges(prompt, first))
        && !same_reply
        && !old_branch.iter().any(|old| is_same(old, prompt) || is_same(old, reply))
}

fn runs_of(turns: &[Turn]) -> impl Iterator<Item = &[Turn]> {
    turns.chunk_by(|_, next| !next.gap_before)
}

fn merge(stored: &[Turn], window: &[Turn], how: Splice) -> Vec<Turn> {
    let mut runs: Vec<Run> =
        runs_of(stored).map(|turns| Run { turns: turns.to_vec(), piece: None }).collect();
    let pieces: Vec<&[Turn]> = runs_of(window).collect();
    let ends_chat = |number: usize| how.reaches_end && number + 1 == pieces.len();

    let mut loose = Vec::new();
    for (number, piece) in pieces.iter().enumerate() {
        let anchors = align::anchors(&runs, piece);
        if anchors.is_empty() {
            loose.push(number);
        } else {
            Splice { reaches_end: ends_chat(number), ..how }
                .apply(&mut runs, piece, &anchors, number);
        }
    }
    follow_window_order(&mut runs);
    for number in loose {
        let turns = pieces[number].to_vec();
        // What an export lacks was written after it.
        let is_latest = ends_chat(number) || how.keeps_stored_text;
        let at = if is_latest { runs.len() } else { likely_place(&runs, &turns, number) };
        runs.insert(at, Run { turns, piece: Some(number) });
    }

    for run in runs.iter_mut().skip(1) {
        run.turns[0].gap_before = true;
    }
    runs.into_iter().flat_map(|run| run.turns).collect()
}

/// The order of unconnected runs is a guess, which a window that shows several of them corrects.
fn follow_window_order(runs: &mut [Run]) {
    let slots: Vec<usize> = (0..runs.len()).filter(|&slot| runs[slot].piece.is_some()).collect();
    let mut shown: Vec<Run> = slots.iter().map(|&slot| std::mem::take(&mut runs[slot])).collect();
    shown.sort_by_key(|run| run.piece);
    for (slot, run) in slots.into_iter().zip(shown) {
        runs[slot] = run;
    }
}

/// Where a run that overlaps nothing belongs: by its time, else beside its neighbours in the
/// window, else in the first gap, since people open a chat at its end and scroll up.
fn likely_place(runs: &[Run], turns: &[Turn], number: usize) -> usize {
    if starts_chat(turns) {
        return 0;
    }
    let time_of = |turns: &[Turn]| turns.iter().find_map(|turn| turn.time);
    let times: Option<Vec<_>> = runs.iter().map(|run| time_of(&run.turns)).collect();
    if let (Some(time), Some(times)) = (time_of(turns), times) {
        return times.iter().take_while(|&&other| other <= time).count();
    }
    let first_gap = usize::from(runs.first().is_some_and(|run| starts_chat(&run.turns)));
    let next = runs.iter().position(|run| run.piece.is_some_and(|piece| piece > number));
    let previous = runs.iter().rposition(|run| run.piece.is_some_and(|piece| piece < number));
    next.or(previous.map(|at| at + 1)).unwrap_or(first_gap)
}
