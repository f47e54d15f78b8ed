//! Writes a page's stored text as Markdown, with its headings, lists, tables and listings.

use retrace_core::page_text::{self, Content, Section, clock_time};

use crate::markdown::{escape, escape_line, fenced};

pub fn main_text(stored: &str) -> String {
    match page_text::has_marks(stored) {
        true => write(&page_text::sections(stored).0),
        false => escape(stored),
    }
}

/// The main text, and then any secondary text under a heading of its own.
pub fn whole(stored: &str) -> String {
    match page_text::sections(stored) {
        (_, secondary) if secondary.is_empty() => main_text(stored),
        (main, secondary) => {
            format!("{}\n\n---\n\n## Also on the page\n\n{}", write(&main), write(&secondary))
        }
    }
}

fn write(sections: &[Section]) -> String {
    Vec::from_iter(sections.iter().map(|section| write_one(&section.content))).join("\n\n")
}

fn one_line(text: &str) -> String {
    escape_line(&text.replace(['\n', '\r'], " "))
}

fn write_one(content: &Content) -> String {
    match content {
        Content::Paragraph(text) => escape(text),
        Content::Heading(level, text) => {
            format!("{} {}", "#".repeat((*level).into()), one_line(text))
        }
        Content::Quote(text) => format!("> {}", escape(text).replace('\n', "\n> ")),
        Content::Post(level, sections) => {
            let signs = "> ".repeat(*level as usize);
            format!("{signs}{}", write(sections).replace('\n', &format!("\n{signs}")))
        }
        Content::Byline(text) => format!("**{}**", one_line(text)),
        Content::Chapter(second, title) => {
            format!("## {} {}", clock_time(*second), one_line(title))
        }
        Content::Speech(second, said) => format!("{} {}", clock_time(*second), one_line(said)),
        Content::Code(code) => fenced(&code.replace("\r\n", "\n").replace('\r', "\n")),
        Content::Table(rows) => {
            let width = rows.iter().map(Vec::len).max().unwrap_or(0);
            let line = |row: &Vec<&str>| {
                let cells = (0..width).map(|at| one_line(row.get(at).unwrap_or(&"")));
                format!("| {} |", Vec::from_iter(cells).join(" | "))
            };
            let mut lines = Vec::from_iter(rows.iter().map(line));
            lines.insert(1, format!("|{}", "---|".repeat(width)));
            lines.join("\n")
        }
        Content::List(first, entries) => {
            // Markdown reads no more than nine digits as an entry's number.
            let first = first.filter(|&first| first < 100_000_000);
            let entries = (0..).zip(entries).map(|(nth, entry)| {
                let sign = first.map_or("- ".into(), |first| format!("{}. ", first + nth));
                let indent = format!("\n{}", " ".repeat(sign.len()));
                sign + &write(entry).replace('\n', &indent)
            });
            Vec::from_iter(entries).join("\n")
        }
    }
}
