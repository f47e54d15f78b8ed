//! A zip of one Markdown file an item, written front to back so that it can be streamed.

use std::collections::HashMap;
use std::io::{self, Write};

use chrono::{DateTime, Datelike, SecondsFormat, Timelike};
use retrace_protocol::library::{Project, Room};
use retrace_protocol::{Kind, Role, Time, Turn};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use crate::backup::Item;
use crate::locus::{self, LocusFile};
use crate::{Outlet, front_matter, markdown, names, page_markdown};

pub struct MarkdownZip {
    zip: ZipWriter<StreamWriter<Outlet>>,
    outlet: Outlet,
    projects: Vec<Project>,
    rooms: Vec<Room>,
    /// How often each stem has been used.
    stems: HashMap<(Kind, String), u32>,
}

impl MarkdownZip {
    pub fn new(projects: Vec<Project>, rooms: Vec<Room>) -> Self {
        let outlet = Outlet::default();
        let zip = ZipWriter::new_stream(outlet.clone());
        Self { zip, outlet, projects, rooms, stems: HashMap::new() }
    }

    pub fn item(&mut self, item: Item, utc_offset_ms: i64) -> io::Result<()> {
        let (folder, kind) = match item.kind {
            Kind::Page => ("pages", "page"),
            Kind::Conversation => ("conversations", "conversation"),
            Kind::Locus => ("loci", "locus"),
            Kind::Visit => ("visits", "visit"),
        };
        let stem = self.unused_stem(&item, utc_offset_ms);
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(zip_time(item.first_seen + utc_offset_ms).unwrap_or_default());
        self.zip.start_file(format!("{folder}/{stem}.md"), options)?;
        let file = match item.kind {
            Kind::Locus => locus_file(stem, item, &self.rooms),
            _ => self.front_matter(kind, &item).above(&body(&item)),
        };
        self.zip.write_all(file.as_bytes())
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        self.outlet.take()
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.zip.finish()?;
        Ok(self.outlet.take())
    }

    fn unused_stem(&mut self, item: &Item, utc_offset_ms: i64) -> String {
        let (title, time) = (&item.title, item.first_seen);
        let stem = match item.kind {
            Kind::Locus => locus::file_stem(title, time, utc_offset_ms),
            _ => format!("{}-{}", names::day(time, utc_offset_ms), names::slug(title)),
        };
        let uses = self.stems.entry((item.kind, stem.clone())).or_default();
        *uses += 1;
        // No slug holds an underscore, so this cannot collide with another title.
        if *uses == 1 { stem } else { format!("{stem}_{uses}") }
    }

    fn front_matter(&self, kind: &str, item: &Item) -> front_matter::Writer {
        let (mut projects, mut rooms) = (Vec::new(), Vec::new());
        for place in &item.places {
            let project = self.projects.iter().find(|project| project.id == place.project);
            projects.extend(project.map(|project| project.name.clone()));
            let room = self.rooms.iter().find(|room| Some(room.id) == place.room);
            rooms.extend(room.map(|room| room.name.clone()));
        }
        projects.retain(|name| !name.is_empty());
        let mut fields = front_matter::Writer::default();
        fields
            .text("title", &item.title)
            .text("url", &item.url)
            .plain("kind", kind)
            .plain("firstSeen", iso_time(item.first_seen))
            .plain("lastSeen", iso_time(*item.seen.last().unwrap_or(&item.first_seen)))
            .list("tags", &item.tags)
            .list("projects", &projects)
            .list("rooms", &rooms);
        fields
    }
}

/// Whether a file is one of these that is not a locus, and so lacks what an import needs.
pub(crate) fn is_page_or_chat(file: &str) -> bool {
    let fields = front_matter::split(file).and_then(|(yaml, _)| front_matter::read(yaml).ok());
    fields.is_some_and(|all| ["url", "kind", "firstSeen"].iter().all(|&it| all.contains_key(it)))
}

fn locus_file(id: String, item: Item, rooms: &[Room]) -> String {
    locus::write(&LocusFile {
        id,
        room_id: locus::room_name(&item.places, rooms),
        title: item.title,
        tags: item.tags,
        created_at: item.first_seen,
        source: item.source,
        text: item.text.unwrap_or_default(),
    })
}

fn body(item: &Item) -> String {
    let title = format!("# {}", markdown::escape_line(&item.title));
    let text = item.stored_text().map(|text| page_markdown::whole(&text));
    let turns = item.turns.iter().flatten().map(section);
    [title].into_iter().chain(text).chain(turns).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn section(turn: &Turn) -> String {
    let gap = if turn.gap_before { "*Messages may be missing here.*\n\n" } else { "" };
    let speaker = if turn.role == Role::User { "You" } else { "Assistant" };
    format!("{gap}## {speaker}\n\n{}", markdown::disarm(&turn.text))
}

fn iso_time(time: Time) -> String {
    let time = DateTime::from_timestamp_millis(time).unwrap_or_default();
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn zip_time(local: Time) -> Option<zip::DateTime> {
    let time = DateTime::from_timestamp_millis(local)?;
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(|n| n as u8);
    zip::DateTime::from_date_and_time(time.year() as u16, month, day, hour, minute, second).ok()
}
