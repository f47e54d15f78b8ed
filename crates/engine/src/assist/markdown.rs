//! A model's Markdown with only its citations left as links, and blocks written out as Markdown.

use retrace_formats::markdown::{escape_line, fenced_as};
use retrace_protocol::Item;
use retrace_protocol::assist::Reference;
use retrace_protocol::search::{Block, Run};

use crate::blocks;

/// As in `[1, 2, 3, 4, 5]`.
const MAX_CITATION_BYTES: usize = 24;

pub fn lay_out(markdown: &str) -> Vec<Block> {
    blocks::from_markdown(markdown, &|_| Vec::new())
}

pub fn citation(number: usize, source: &Reference) -> Run {
    Run { text: format!("[{number}]"), link: Some(source.open_url.clone()), ..Run::default() }
}

pub fn title_link(item: &Item) -> Run {
    Run {
        text: if item.title.is_empty() { &item.url } else { &item.title }.clone(),
        link: (!item.site.is_empty()).then(|| item.url.clone()),
        ..Run::default()
    }
}

/// `[2]` and links to a source open that source at its passage. Any other link becomes text.
pub fn with_citations(markdown: &str, sources: &[Reference]) -> Vec<Block> {
    let mut blocks = lay_out(markdown);
    edit_lines(&mut blocks, &mut |runs| {
        for run in runs.iter_mut() {
            let is_named = |source: &&Reference| run.link.as_ref() == Some(&source.item.url);
            run.link = sources.iter().find(is_named).map(|source| source.open_url.clone());
        }
        *runs = joined(runs).into_iter().flat_map(|run| split_citations(run, sources)).collect();
    });
    blocks
}

/// An earlier answer without its citations, whose numbers would now name other items.
pub fn uncited(text: &str) -> String {
    let is_citation = |inside: &str| inside.split(',').all(|it| it.trim().parse::<u8>().is_ok());
    let mut pieces = text.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']').filter(|(inside, _)| is_citation(inside)) {
            Some((_, after)) => {
                kept.truncate(kept.trim_end().len());
                kept.push_str(after);
            }
            None => kept.extend(["[", piece]),
        }
    }
    kept
}

/// The words alone, on one line.
pub fn plain(markdown: &str) -> String {
    let mut lines = Vec::new();
    edit_lines(&mut lay_out(markdown), &mut |runs| lines.push(text_of(runs)));
    lines.join(" ")
}

pub fn text_of(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

/// For a quotation in plain text, where words that were struck out must not read as said.
pub fn quotable(runs: &[Run]) -> String {
    let piece = |runs: &[Run]| match runs[0].struck {
        true => format!("~~{}~~", text_of(runs)),
        false => text_of(runs),
    };
    runs.chunk_by(|a, b| a.struck == b.struck).map(piece).collect()
}

fn edit_lines(blocks: &mut [Block], edit: &mut dyn FnMut(&mut Vec<Run>)) {
    for block in blocks {
        match block {
            Block::Paragraph { runs, .. } | Block::Heading { runs, .. } => edit(runs),
            Block::Code { runs, .. } => {
                runs.iter_mut().for_each(|run| run.code = true);
                edit(runs);
                runs.iter_mut().for_each(|run| run.code = false);
            }
            Block::Quote { blocks }
            | Block::Secondary { blocks }
            | Block::Post { blocks, .. }
            | Block::Moment { blocks, .. } => edit_lines(blocks, edit),
            Block::List { entries, .. } => entries.iter_mut().for_each(|it| edit_lines(it, edit)),
            Block::Table { rows, .. } => rows.iter_mut().flatten().for_each(&mut *edit),
            Block::Rule => {}
        }
    }
}

/// The parser hands over each bracket as a run of its own.
fn joined(runs: &[Run]) -> Vec<Run> {
    let is_alike = |a: &Run, b: &Run| {
        (a.strong, a.emphasis, a.code, &a.link) == (b.strong, b.emphasis, b.code, &b.link)
            && (a.struck, a.task) == (b.struck, b.task)
    };
    runs.chunk_by(is_alike).map(|alike| Run { text: text_of(alike), ..alike[0].clone() }).collect()
}

fn split_citations(mut run: Run, sources: &[Reference]) -> Vec<Run> {
    if run.code || run.link.is_some() {
        return vec![run];
    }
    let text = std::mem::take(&mut run.text);
    let (mut runs, mut taken) = (Vec::new(), 0);
    for (open, _) in text.match_indices('[') {
        let near = &text[open + 1..text.floor_char_boundary(open + MAX_CITATION_BYTES)];
        let Some((inside, _)) = near.split_once(']') else { continue };
        let cited = inside.split(',').map(|number| {
            let number: usize = number.trim().parse().ok()?;
            Some(citation(number, sources.get(number.checked_sub(1)?)?))
        });
        if let Some(cited) = cited.collect::<Option<Vec<_>>>() {
            runs.push(Run { text: text[taken..open].to_owned(), ..run.clone() });
            runs.extend(cited);
            taken = open + inside.len() + 2;
        }
    }
    runs.push(Run { text: text[taken..].to_owned(), ..run });
    runs.retain(|run| !run.text.is_empty());
    runs
}

/// Reads back as the same words and links, whatever characters the runs hold.
pub fn write(blocks: &[Block]) -> String {
    Vec::from_iter(blocks.iter().map(write_block)).join("\n\n")
}

fn write_block(block: &Block) -> String {
    let hanging = |first: &str, rest: &str, text: &str| {
        format!("{first}{}", text.replace('\n', &format!("\n{rest}")))
    };
    match block {
        Block::Paragraph { runs, .. } => {
            let lines = runs.split(|run| run.text == "\n").map(write_runs);
            Vec::from_iter(lines.filter(|line| !line.is_empty())).join("  \n")
        }
        Block::Heading { level, runs, .. } => {
            format!("{} {}", "#".repeat((*level).into()), write_runs(runs))
        }
        Block::Code { language, runs, .. } => {
            fenced_as(language, &text_of(runs).replace("\r\n", "\n").replace('\r', "\n"))
        }
        Block::Secondary { blocks } | Block::Post { blocks, .. } | Block::Moment { blocks, .. } => {
            write(blocks)
        }
        Block::Quote { blocks } => hanging("> ", "> ", &write(blocks)),
        Block::List { first, entries } => {
            let entries = (0..).zip(entries).map(|(nth, entry)| {
                let mark = first.map_or("- ".into(), |first| format!("{}. ", first + nth));
                hanging(&mark, &" ".repeat(mark.len()), &write(entry))
            });
            Vec::from_iter(entries).join("\n")
        }
        Block::Table { rows, .. } => {
            // A row with more cells than the header would lose them.
            let width = rows.iter().map(Vec::len).max().unwrap_or(0);
            let line = |mut cells: Vec<String>| {
                cells.resize(width, String::new());
                format!("| {} |", cells.join(" | "))
            };
            let cells = |row: &Vec<Vec<Run>>| row.iter().map(|cell| write_runs(cell)).collect();
            let mut lines = Vec::from_iter(rows.iter().map(cells).map(line));
            lines.insert(lines.len().min(1), line(vec!["-".into(); width]));
            lines.join("\n")
        }
        Block::Rule => "---".into(),
    }
}

/// An address as it can stand between angle brackets.
pub fn target(url: &str) -> String {
    let is_plain = |c: char| !"\\|<> ".contains(c) && !c.is_ascii_control();
    url.chars()
        .map(|c| if is_plain(c) { c.to_string() } else { format!("%{:02X}", c as u32) })
        .collect()
}

fn write_runs(runs: &[Run]) -> String {
    let mut line = String::new();
    for run in joined(runs) {
        let text = run.text.replace(['\n', '\r'], " ");
        if text.trim().is_empty() || run.task.is_some() {
            line.push_str(&text);
            continue;
        }
        let (before, after) = text.split_once(text.trim()).unwrap_or_default();
        let is_code = run.code && !text.contains(['`', '|']);
        let words = if is_code { format!("`{}`", text.trim()) } else { escape_line(&text) };
        let stars = "*".repeat(2 * usize::from(run.strong) + usize::from(run.emphasis));
        let tildes = if run.struck { "~~" } else { "" };
        let mut written = format!("{tildes}{stars}{words}{stars}{tildes}");
        if let Some(url) = run.link.filter(|url| url.starts_with("http")) {
            written = format!("[{written}](<{}>)", target(&url));
            // Or the link would be read as an image.
            if before.is_empty() && line.ends_with('!') {
                line.insert(line.len() - 1, '\\');
            }
        }
        line.extend([before, &written, after]);
    }
    line.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const MARKUP: &str =
        r"(a|1\.| |!|\[|\]|\(|\)|<b>|&amp;|[-+*_#>`$|\\]|\(https://x\.test/\)){0,12}";

    fn links(blocks: &mut [Block]) -> Vec<String> {
        let mut links = Vec::new();
        edit_lines(blocks, &mut |runs| links.extend(joined(runs).into_iter().flat_map(|r| r.link)));
        links
    }

    #[test]
    fn a_formula_is_written_out_as_it_was() {
        let written = write(&lay_out(r"So $x = \frac{-b}{2a}$, for $5-$9."));
        assert_eq!(written, r"So `$x = \frac{-b}{2a}$`, for \$5-\$9.");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn written_text_reads_back_as_text(before in MARKUP, title in MARKUP) {
            let (url, title) = ("https://a.test/x_(y)?a=1&b=2", format!("{title}t"));
            let runs = vec![
                Run { text: before.clone(), ..Run::default() },
                Run { text: title.clone(), link: Some(url.into()), ..Run::default() },
            ];
            let markdown = write(&[Block::Paragraph { start: 0, runs }]);
            prop_assert_eq!(plain(&markdown), format!("{before}{title}").trim_start().to_owned());
            prop_assert_eq!(links(&mut lay_out(&markdown)), [url]);
        }

        #[test]
        fn a_reply_gains_no_link_by_being_written_out(lines in [MARKUP, MARKUP, MARKUP]) {
            let markdown = write(&with_citations(&lines.join("\n"), &[]));
            prop_assert_eq!(links(&mut lay_out(&markdown)), Vec::<String>::new());
        }
    }
}
