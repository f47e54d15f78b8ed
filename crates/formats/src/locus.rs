//! A locus as a Markdown file that Obsidian and the Loci desktop app read.

use retrace_protocol::library::Room;
use retrace_protocol::{Link, Place, Time};

use crate::{front_matter, names};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct LocusFile {
    /// The file's stem.
    pub id: String,
    pub title: String,
    pub tags: Vec<String>,
    /// The room's name, since its number means nothing outside one archive.
    pub room_id: Option<String>,
    pub created_at: Time,
    pub source: Option<Link>,
    pub text: String,
}

/// `locus-YYYY-MM-DD-<slug>`, with the local date.
pub fn file_stem(title: &str, created_at: Time, utc_offset_ms: i64) -> String {
    format!("locus-{}-{}", names::day(created_at, utc_offset_ms), names::slug(title))
}

/// The first room that a locus is in.
pub fn room_name(places: &[Place], rooms: &[Room]) -> Option<String> {
    let room_of = |place: &Place| rooms.iter().find(|room| Some(room.id) == place.room);
    places.iter().find_map(room_of).map(|room| room.name.clone())
}

pub fn write(locus: &LocusFile) -> String {
    let mut fields = front_matter::Writer::default();
    let is_stem = |id: &str| id.chars().all(|c| c.is_alphanumeric() || c == '-');
    if locus.id.starts_with("locus-") && is_stem(&locus.id) {
        fields.plain("id", &locus.id);
    } else {
        fields.text("id", &locus.id);
    }
    fields.text("title", &locus.title).list("tags", &locus.tags);
    if let Some(room) = &locus.room_id {
        fields.text("roomId", room);
    }
    fields.plain("createdAt", locus.created_at);
    if let Some(source) = &locus.source {
        fields.text("source", &source.url).text("sourceTitle", &source.title);
    }
    fields.above(&locus.text)
}

/// The error says what is wrong with the file.
pub fn read(file: &str) -> Result<LocusFile, String> {
    let file = file.replace("\r\n", "\n");
    let (yaml, text) = front_matter::split(&file).ok_or("its front matter has no closing ---")?;
    let mut fields = front_matter::read(yaml)
        .map_err(|error| format!("its front matter is not valid YAML: {error}"))?;
    let tags = fields.remove("tags").unwrap_or_default();
    let mut take = |name: &str| fields.remove(name)?.into_iter().next();
    let id = take("id").ok_or("its front matter has no id, so it is not a note")?;
    let created_at = take("createdAt").and_then(|time| time.parse().ok());
    Ok(LocusFile {
        title: take("title").unwrap_or_else(|| id.clone()),
        id,
        tags,
        room_id: take("roomId"),
        created_at: created_at.ok_or("its createdAt is not a time in milliseconds")?,
        source: take("source")
            .map(|url| Link { url, title: take("sourceTitle").unwrap_or_default() }),
        text: text.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locus_has_one_line_a_field_whatever_its_title() {
        let (title, created_at) = ("Tides: \"why\"\n--- #1 / Überblick", 1_767_225_000_000);
        let id = file_stem(title, created_at, 3_600_000);
        assert_eq!(id, "locus-2026-01-01-tides-why-1-überblick");
        let tags = vec!["sea, moon".into()];
        let text = "Body".into();
        let locus =
            LocusFile { id, title: title.into(), tags, created_at, text, ..Default::default() };
        let expected = r#"---
id: locus-2026-01-01-tides-why-1-überblick
title: "Tides: \"why\"\u000a--- #1 / Überblick"
tags: ["sea, moon"]
createdAt: 1767225000000
---

Body"#;
        assert_eq!(write(&locus), expected);
        assert_eq!(read(expected), Ok(locus));
    }

    #[test]
    fn front_matter_rewritten_by_an_editor_still_reads() {
        let file = "---\r\ntitle: 1984\r\ntags:\r\n  - a\r\n  - b\r\nroomId:\r\nid: x\r\ncreatedAt: 5\r\n---\r\nHi";
        let locus = read(file).unwrap();
        assert_eq!((&*locus.title, &*locus.text, locus.room_id), ("1984", "Hi", None));
        assert_eq!(locus.tags, ["a", "b"]);
    }
}
