//! Turns a reply's HTML into Markdown that keeps its paragraphs, lists, tables and code.

use crate::input::html::Node;
use crate::markdown::fenced;

const MAX_LIST_INDENT: usize = 8;

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_block(name: &str) -> bool {
    heading_level(name).is_some()
        || matches!(name, "p" | "div" | "ul" | "ol" | "pre" | "table" | "blockquote" | "hr")
}

fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

pub fn markdown(nodes: impl IntoIterator<Item = Node>) -> String {
    let mut writer = MarkdownWriter::default();
    for node in nodes {
        match node {
            Node::Open(tag) => writer.open(&tag.name),
            Node::Close(name) => writer.close(&name),
            Node::Text(text) => writer.text(&text),
            _ => {}
        }
    }
    writer.close("pre");
    writer.output.trim().into()
}

#[derive(Default)]
struct MarkdownWriter {
    output: String,
    /// What to write before the next word: line ends, or else a space.
    line_ends: usize,
    space: bool,
    /// Nothing has followed the last list marker or cell border.
    after_marker: bool,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u32>>,
    code: Option<String>,
    /// Cells in the table's first row, while it is being read.
    header_cells: Option<usize>,
    in_table: bool,
    hidden: bool,
}

impl MarkdownWriter {
    fn open(&mut self, name: &str) {
        match (name, &mut self.code) {
            ("br", Some(code)) => code.push('\n'),
            (_, Some(_)) => {}
            ("script" | "style", _) => self.hidden = true,
            ("br", _) if self.in_table => self.space = true,
            ("br", _) => self.line_ends += 1,
            ("code", _) => self.write("`"),
            ("li", _) => self.list_entry(),
            ("tr", _) => self.line_ends = self.line_ends.max(1),
            ("td" | "th", _) => {
                self.header_cells = self.header_cells.map(|cells| cells + 1);
                self.space = true;
                self.marker("|");
            }
            _ if is_block(name) => self.open_block(name),
            _ => {}
        }
    }

    fn open_block(&mut self, name: &str) {
        self.end_block();
        match name {
            "ul" | "ol" => self.lists.push((name == "ol").then_some(1)),
            "pre" => self.code = Some(String::new()),
            "table" => (self.in_table, self.header_cells) = (true, Some(0)),
            _ => heading_level(name).into_iter().for_each(|level| self.marker(&"#".repeat(level))),
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "pre" => {
                let Some(code) = self.code.take() else { return };
                self.line_ends = 2;
                self.write(&fenced(&code));
            }
            _ if self.code.is_some() => return,
            "script" | "style" => self.hidden = false,
            "code" => self.output.push('`'),
            "ul" | "ol" => drop(self.lists.pop()),
            "table" => self.in_table = false,
            "tr" => {
                self.output.push_str(" |");
                if let Some(cells) = self.header_cells.take() {
                    self.output.extend(["\n", &"| --- ".repeat(cells), "|"]);
                }
            }
            _ => {}
        }
        if is_block(name) {
            self.after_marker = false;
            self.end_block();
        }
    }

    fn list_entry(&mut self) {
        let indent = "   ".repeat(self.lists.len().saturating_sub(1).min(MAX_LIST_INDENT));
        self.line_ends = self.line_ends.max(1);
        let marker = match self.lists.last_mut() {
            Some(Some(next)) => format!("{indent}{}.", std::mem::replace(next, *next + 1)),
            _ => format!("{indent}-"),
        };
        self.marker(&marker);
    }

    fn end_block(&mut self) {
        if self.in_table || self.after_marker {
            self.space = true;
        } else {
            self.line_ends = if self.lists.is_empty() { 2 } else { 1 };
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(code) = &mut self.code {
            code.push_str(text);
        } else if !self.hidden {
            self.space |= text.starts_with(char::is_whitespace);
            if !text.trim().is_empty() {
                self.write(&single_spaced(text));
                self.space = text.ends_with(char::is_whitespace);
            }
        }
    }

    fn marker(&mut self, marker: &str) {
        self.write(marker);
        (self.space, self.after_marker) = (true, true);
    }

    fn write(&mut self, text: &str) {
        let gap = match self.line_ends {
            0 if self.space => " ",
            0 => "",
            1 => "\n",
            _ => "\n\n",
        };
        self.output.extend([gap, text]);
        (self.line_ends, self.space, self.after_marker) = (0, false, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::html::fragment;

    #[test]
    fn structure_survives_and_markup_does_not() {
        let html =
            "<h2>Plan</h2><p>Mix &amp; <b>rest</b> in <code>a&lt;b</code>.<script>x()</script>
            <ol><li><p>One</p><ul><li>inner</li></ul><li>Two</ol>
            <pre><code>if a:\n  ```</code></pre>
            <table><tr><th>A<th>B</tr><tr><td><p>1</p><td>2</tr></table>Done";
        let expected = "## Plan\n\nMix & rest in `a<b`.\n\n1. One\n   - inner\n2. Two\n\n\
            ````\nif a:\n  ```\n````\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\nDone";
        assert_eq!(markdown(fragment(html)), expected);
    }
}
