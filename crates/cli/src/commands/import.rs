//! `import`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use retrace_engine::Lane;
use retrace_engine::platform::ImportFile;
use retrace_formats::{Problem, companion, why_closed};
use retrace_protocol::transfer::{FileReport, GetImportReport, ImportFiles, ImportStage};
use retrace_protocol::{Error, Time};
use serde::Serialize;
use walkdir::WalkDir;

use super::connect::typed_key;
use crate::agent_folders;
use crate::archive::Writer;
use crate::arguments::Import;
use crate::data_folder::DataFolder;
use crate::output::{Exit, print, print_json, progress, warn};
use crate::platform::{DiskFile, now};

/// The size and time of each agent's file when it was last imported. A new release reads all again.
type Imported = BTreeMap<String, (u64, Time)>;
const IMPORTED_NAME: &str = concat!("transcripts-", env!("CARGO_PKG_VERSION"), ".json");

/// What is no fault in a file that merely lies in a folder.
const NOT_MEANT: [Problem; 9] = [
    Problem::Unknown,
    Problem::Empty,
    Problem::NothingInside,
    Problem::AccountFile,
    Problem::OwnMarkdown,
    Problem::Encoding,
    Problem::Gzip,
    Problem::NoText,
    Problem::UnknownColumns,
];

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Named,
    InFolder,
    OfAgent,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    /// Those that were read.
    files: u32,
    added: u32,
    updated: u32,
    unchanged: u32,
    /// By a site rule, a pause or forgetting, or as other people's.
    left_out: u32,
    skipped_records: u32,
    /// Agents' files that have not changed since they were imported.
    unchanged_files: u32,
    /// In a folder, and of no kind that Retrace imports.
    other_files: u32,
    failed_files: u32,
}

struct Run {
    writer: Writer,
    own_chat: Option<String>,
    key: Option<String>,
    bar: ProgressBar,
    totals: Totals,
}

pub fn import(folder: &DataFolder, asked: Import) -> Result<Exit> {
    let key = asked.key.then(typed_key).transpose()?;
    let mut writer = Writer::open(folder)?;
    // First, so that the latest rules and forgetting apply.
    writer.take_in_news();
    let (bar, totals) = (progress("Importing", 0), Totals::default());
    let mut run = Run { writer, own_chat: asked.own_chat, key, bar, totals };
    let mut files = Vec::from_iter(asked.paths.iter().flat_map(|path| run.files_at(path, folder)));
    if asked.agents {
        files.extend(agent_folders::transcripts()?.into_iter().map(|path| (path, Found::OfAgent)));
    }
    let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    run.bar.set_length(files.iter().map(|(path, _)| size(path)).sum());

    let (before, mut imported) = (folder.read::<Imported>(IMPORTED_NAME), Imported::new());
    for (path, found) in files {
        let done = run.bar.position() + size(&path);
        match DiskFile::open(&path) {
            Err(error) => run.fail(&path, &error.to_string()),
            Ok(file) => {
                let (name, state) = (path.display().to_string(), (file.size(), file.modified()));
                let is_known = found == Found::OfAgent && before.get(&name) == Some(&state);
                run.totals.unchanged_files += u32::from(is_known);
                if (is_known || run.import(&path, file, found)?) && found == Found::OfAgent {
                    imported.insert(name, state);
                }
            }
        }
        run.bar.set_position(done);
    }
    if asked.agents && imported != before {
        folder.write(IMPORTED_NAME, &imported)?;
    }
    let Run { mut writer, bar, totals, .. } = run;
    drop(bar);
    writer.freshness.imported_at = Some(now());
    writer.finish()?;
    if asked.format.json { print_json(&totals) } else { print(&totals.sentence()) }?;
    Ok(if totals.failed_files > 0 { Exit::BadFile } else { Exit::Done })
}

/// Files are imported one at a time, so these would become pages with no address. Gives how many.
fn leave_out_omnivores_text(files: &mut Vec<(PathBuf, Found)>) -> usize {
    let is_list = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("metadata_") && name.ends_with(".json")
    };
    let lists = files.iter().map(|(path, _)| path).filter(is_list);
    let exports = BTreeSet::from_iter(lists.filter_map(|path| path.parent().map(PathBuf::from)));
    let before = files.len();
    files.retain(|(path, _)| {
        let is_in_export = path.ancestors().nth(2).is_some_and(|folder| exports.contains(folder));
        !(is_in_export && companion(&path.to_string_lossy()).is_some())
    });
    before - files.len()
}

impl Run {
    fn say(&self, path: &Path, what: &str) {
        self.bar.suspend(|| warn(&format!("{}: {what}", path.display())));
    }

    fn fail(&mut self, path: &Path, why: &str) {
        self.totals.failed_files += 1;
        self.say(path, why);
    }

    /// In a folder as in a zip, account files and attachments stay closed.
    fn files_at(&mut self, root: &Path, data: &DataFolder) -> Vec<(PathBuf, Found)> {
        if !root.is_dir() {
            return vec![(root.into(), Found::Named)];
        }
        let is_ours = |path: &Path| std::path::absolute(path).is_ok_and(|it| it == data.path());
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let (mut files, mut reasons) = (Vec::new(), Vec::new());
        for entry in walk.filter_entry(|it| it.file_name() != ".git" && !is_ours(it.path())) {
            match entry {
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => self.fail(root, &error.to_string()),
                Ok(entry) if entry.file_type().is_file() => {
                    let within = entry.path().strip_prefix(root).unwrap_or(entry.path());
                    match why_closed(&within.to_string_lossy()) {
                        Some(why) => {
                            self.totals.other_files += 1;
                            reasons.extend(Some(why).filter(|why| !reasons.contains(why)));
                        }
                        None => files.push((entry.into_path(), Found::InFolder)),
                    }
                }
                Ok(_) => {}
            }
        }
        for why in reasons.iter().filter(|why| matches!(why, Problem::Pdf | Problem::ClosedTable)) {
            self.say(root, &why.to_string());
        }
        let left_out = leave_out_omnivores_text(&mut files);
        if left_out > 0 {
            self.totals.other_files += left_out as u32;
            self.say(
                root,
                "Only Omnivore’s links are taken from a folder. For their text, import its zip.",
            );
        }
        files
    }

    /// Says whether it is done with. An error is the archive's, and ends the import.
    fn import(&mut self, path: &Path, file: DiskFile, found: Found) -> Result<bool> {
        let (start, size) = (self.bar.position(), file.size());
        let call = ImportFiles { own_chat: self.own_chat.clone(), key: self.key.clone() };
        self.writer.ask_with("importFiles", call, vec![Rc::new(file)])?;
        let report = loop {
            let goes_on = self.writer.step(Lane::Transfer);
            let mut reports = self.writer.ask("importReport", GetImportReport {})?;
            let report = reports.pop().context("The import was cancelled.")?;
            self.bar.set_position(start + (report.progress * size as f64) as u64);
            // Keeps what the index holds in memory small.
            while self.writer.step(Lane::Upkeep) {}
            if !goes_on || !report.stage.is_active() {
                break report;
            }
        };
        let is_not_meant =
            |error: &Error| NOT_MEANT.iter().any(|it| it.to_string() == error.message);
        match (report.stage, &report.problem) {
            (ImportStage::Done, _) => self.count(path, &report),
            (ImportStage::Failed, Some(error)) if found != Found::Named && is_not_meant(error) => {
                self.totals.other_files += 1;
            }
            (ImportStage::Failed, Some(error)) => {
                let remedy = " Give the address of one of your chats with --own-chat.";
                self.fail(
                    path,
                    &format!("{error}{}", if report.needs_own_chat { remedy } else { "" }),
                );
                return Ok(false);
            }
            _ => {
                let problem = report.problem.or(self.writer.status()?.problem);
                return Err(problem.unwrap_or_else(Error::stopped))
                    .context(path.display().to_string());
            }
        }
        Ok(true)
    }

    fn count(&mut self, path: &Path, report: &FileReport) {
        for record in &report.named {
            self.say(path, &format!("{} was skipped. {}", record.name, record.reason));
        }
        report.remarks.iter().for_each(|remark| self.say(path, remark));
        if report.unread.iter().any(|files| files.reason == Problem::Pdf.to_string()) {
            self.say(path, &Problem::Pdf.to_string());
        }
        let totals = &mut self.totals;
        totals.files += 1;
        totals.added += report.added;
        totals.updated += report.updated;
        totals.unchanged += report.unchanged;
        totals.left_out += report.forgotten + report.excluded + report.others;
        totals.skipped_records += report.skipped;
        totals.other_files += report.unread.iter().map(|files| files.count).sum::<u32>();
    }
}

impl Totals {
    fn sentence(&self) -> String {
        let counts = [
            ("Updated", self.updated),
            ("Unchanged", self.unchanged + self.unchanged_files),
            ("Left out by your rules, or forgotten", self.left_out),
            ("Bad records skipped", self.skipped_records),
            ("Other files, not imported", self.other_files),
            ("Files that failed", self.failed_files),
        ];
        let further = counts.iter().filter(|it| it.1 > 0).map(|(what, n)| format!(" {what}: {n}."));
        format!("Added: {}.{}", self.added, String::from_iter(further))
    }
}
