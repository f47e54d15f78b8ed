//! Fits a transcript into a size limit, giving up what matters least first.

use retrace_protocol::Turn;

use super::attachments;

/// Cuts the longest attachments, then the longest turns. Says whether anything was cut.
pub fn cut_to_fit(turns: &mut Vec<Turn>, max_chars: usize) -> bool {
    let total: usize = turns.iter().map(|turn| turn.text.chars().count()).sum();
    if total <= max_chars {
        return false;
    }
    let attached: Vec<usize> = (turns.iter())
        .flat_map(|turn| attachments::contents(&turn.text).into_iter().map(|at| &turn.text[at]))
        .map(|content| content.chars().count())
        .collect();
    let spoken = total - attached.iter().sum::<usize>();
    let limit = fair_share(attached, max_chars.saturating_sub(spoken));
    for turn in turns.iter_mut() {
        for content in attachments::contents(&turn.text).into_iter().rev() {
            let kept = opening(&turn.text[content.clone()], limit).len();
            turn.text.replace_range(content.start + kept..content.end, "");
        }
    }
    if spoken > max_chars {
        turns.truncate(max_chars);
        let lengths = turns.iter().map(|turn| turn.text.chars().count()).collect();
        let limit = fair_share(lengths, max_chars);
        for turn in turns {
            turn.text.truncate(opening(&turn.text, limit).len());
        }
    }
    true
}

fn opening(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// The greatest length to which the longer ones can be cut so that all fit in `room`.
fn fair_share(mut lengths: Vec<usize>, mut room: usize) -> usize {
    lengths.sort_unstable();
    for (done, &length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - done);
        if length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}
