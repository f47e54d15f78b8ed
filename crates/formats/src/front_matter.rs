//! The YAML block that opens a Markdown file: flat, and written one field a line.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

#[derive(Default)]
pub struct Writer(String);

impl Writer {
    /// For a value that needs no quotes, such as a number.
    pub fn plain(&mut self, name: &str, value: impl Display) -> &mut Self {
        let _ = writeln!(self.0, "{name}: {value}");
        self
    }

    pub fn text(&mut self, name: &str, value: &str) -> &mut Self {
        self.plain(name, quoted(value))
    }

    pub fn list(&mut self, name: &str, values: &[String]) -> &mut Self {
        let values: Vec<_> = values.iter().map(|value| quoted(value)).collect();
        self.plain(name, format_args!("[{}]", values.join(", ")))
    }

    pub fn above(&self, body: &str) -> String {
        format!("---\n{}---\n\n{body}", self.0)
    }
}

/// Escapes only in ways that JSON shares, so a line-by-line reader can parse the value too.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let unprintable = c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            _ if unprintable => write!(quoted, "\\u{:04x}", c as u32),
            _ => quoted.write_char(c),
        };
    }
    quoted + "\""
}

/// Each top-level field's scalars as written, so that `title: 1984` stays text.
pub type Fields = BTreeMap<String, Vec<String>>;

/// Splits a file with `\n` line ends into its YAML and its body.
pub fn split(file: &str) -> Option<(&str, &str)> {
    let mut lines = file.trim_start().split_inclusive('\n');
    let rest = &file.trim_start()[lines.next().filter(|line| line.trim_end() == "---")?.len()..];
    let mut length = 0;
    for line in lines {
        if line.trim_end() == "---" {
            let body = &rest[length + line.len()..];
            return Some((&rest[..length], body.strip_prefix('\n').unwrap_or(body)));
        }
        length += line.len();
    }
    None
}

/// Reads events rather than a tree, so aliases are never expanded.
pub fn read(yaml: &str) -> Result<Fields, yaml_rust2::ScanError> {
    let mut parser = Parser::new_from_str(yaml);
    let (mut fields, mut name, mut depth) = (Fields::new(), None::<String>, 0);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(fields),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                depth += 1;
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(text, style, ..) => match &name {
                None => {
                    name = Some(text);
                    continue;
                }
                Some(_) if style == TScalarStyle::Plain && matches!(&*text, "" | "~" | "null") => {}
                Some(name) => fields.entry(name.clone()).or_default().push(text),
            },
            _ => {}
        }
        if depth <= 1 {
            name = None;
        }
    }
}
