//! Where coding agents keep their transcripts. Nothing else in their folders is opened.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Says from a file's folders, its own first, and its name whether it is a transcript.
type Test = fn(&[&str], &str) -> bool;

pub fn transcripts() -> Result<Vec<PathBuf>> {
    let home = dirs::home_dir().context("There is no home folder to look in.")?;
    let moved = |variable| env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
    let claude = moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
    let codex = moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
    let gemini = moved("GEMINI_CLI_HOME").unwrap_or_else(|| home.clone()).join(".gemini");
    let is_rollout: Test = |_, name| name.starts_with("rollout-") && is_json_lines(name);
    let folders: [(PathBuf, Test); 5] = [
        (claude.join("projects"), |folders, name| folders.len() == 1 && is_json_lines(name)),
        (codex.join("sessions"), is_rollout),
        (codex.join("archived_sessions"), is_rollout),
        (gemini.join("tmp"), |folders, name| {
            let is_json = is_json_lines(name) || name.ends_with(".json");
            folders.first() == Some(&"chats") && name.starts_with("session-") && is_json
        }),
        (home.join(".cursor").join("projects"), |folders, name| {
            let is_main = folders.contains(&"agent-transcripts") && !folders.contains(&"subagents");
            is_main && is_json_lines(name)
        }),
    ];
    Ok(folders.iter().flat_map(|(root, test)| passing(root, *test)).collect())
}

fn is_json_lines(name: &str) -> bool {
    name.ends_with(".jsonl") || name.ends_with(".jsonl.zst")
}

fn passing(root: &Path, test: Test) -> Vec<PathBuf> {
    let passes = |path: &PathBuf| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().rev();
        let parts = Vec::from_iter(parts.map(|part| part.to_str().unwrap_or_default()));
        parts.split_first().is_some_and(|(name, folders)| test(folders, name)) && path.is_file()
    };
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(passes).collect()
}
