//! The files of a zip that give no items, grouped by the reason.

use retrace_protocol::transfer::UnreadFiles;

use crate::Problem;

/// An export can hold thousands of pictures. Beyond these they are only counted.
const MAX_NAMES: usize = 100;
const MAX_NAME_CHARS: usize = 200;

pub fn add(groups: &mut Vec<UnreadFiles>, path: &str, problem: &Problem) {
    let reason = match problem {
        Problem::Unknown => "Not a kind of file that Retrace imports.".into(),
        Problem::Empty | Problem::NothingInside => "Empty.".into(),
        Problem::AccountFile => "Not opened: the name suggests account or billing details.".into(),
        _ => problem.to_string(),
    };
    let at = groups.iter().position(|group| group.reason == reason).unwrap_or(groups.len());
    if at == groups.len() {
        groups.push(UnreadFiles { reason, count: 0, names: Vec::new() });
    }
    let group = &mut groups[at];
    group.count += 1;
    if group.names.len() < MAX_NAMES {
        group.names.push(path.chars().take(MAX_NAME_CHARS).collect());
    }
}
