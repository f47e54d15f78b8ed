//! Writes text from pages and models into Markdown without letting it act there.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

/// Escaping one construct can uncover another. Text that still has some after this is fenced.
const MAX_DISARMING_ROUNDS: usize = 4;

/// Plain text as Markdown that reads the same. Indented paragraphs become code blocks.
pub fn escape(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    let escaped = paragraphs.map(|paragraph| {
        let lines = || paragraph.lines().filter(|line| !line.trim().is_empty());
        if lines().any(|line| line.starts_with("  ") || line.starts_with('\t')) {
            return fenced(paragraph);
        }
        lines().map(escape_line).collect::<Vec<_>>().join("  \n")
    });
    escaped.collect::<Vec<_>>().join("\n\n")
}

/// Escapes no more than it must, so that `max_retry_count` and `C#` can still be searched for.
pub fn escape_line(line: &str) -> String {
    let line = line.trim();
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let follows_word = before.ends_with(char::is_alphanumeric);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '$' => true,
            '_' => !(follows_word && after.starts_with(char::is_alphanumeric)),
            '#' => !follows_word,
            '&' => after.starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()),
            '>' | '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at == digits && at > 0 && !after.starts_with(char::is_alphanumeric),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

pub fn fenced(code: &str) -> String {
    fenced_as("", code)
}

/// Names the language, if it is a plain name.
pub fn fenced_as(language: &str, code: &str) -> String {
    let is_name = language.chars().all(|c| c.is_ascii_alphanumeric() || "+#._-".contains(c));
    let language = if is_name { language } else { "" };
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches('\n'))
}

/// Keeps a message's formatting, but turns raw HTML, images and links that are not to the web into
/// text, and keeps an unclosed code block from swallowing what follows.
pub fn disarm(markdown: &str) -> String {
    let mut text = markdown.trim_end().to_owned();
    for _ in 0..MAX_DISARMING_ROUNDS {
        let active = active_parts(&text);
        if active.is_empty() {
            return closed(text);
        }
        let (mut escaped, mut copied) = (String::new(), 0);
        for Range { start, end } in active {
            let start = start.max(copied);
            let Some(part) = text.get(start..end) else { continue };
            escaped.push_str(&text[copied..start]);
            escaped.push_str(&part.replace('<', "&lt;").replace('[', "&#91;"));
            copied = end;
        }
        text = escaped + &text[copied..];
    }
    fenced(markdown)
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

fn active_parts(markdown: &str) -> Vec<Range<usize>> {
    let is_active = |event: &Event| match event {
        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
        Event::Start(Tag::Link { dest_url, link_type, .. }) => {
            *link_type != LinkType::Email
                && !["https://", "http://"].iter().any(|web| dest_url.starts_with(web))
        }
        _ => false,
    };
    let events = parser(markdown).into_offset_iter();
    let mut parts: Vec<_> =
        events.filter(|(event, _)| is_active(event)).map(|(_, at)| at).collect();
    // A definition would reach into the other messages of the same file.
    let parser = parser(markdown);
    parts.extend(parser.reference_definitions().iter().map(|(_, link)| link.span.clone()));
    parts.sort_by_key(|part| part.start);
    parts
}

fn closed(markdown: String) -> String {
    let followed = format!("{markdown}\n\n#");
    let last = parser(&followed).into_offset_iter().last();
    match last.filter(|(_, block)| block.start < markdown.len()) {
        Some((_, block)) => {
            let opening = followed[block].trim_start();
            let fence: String = opening.chars().take_while(|&c| opening.starts_with(c)).collect();
            format!("{markdown}\n{fence}")
        }
        None => markdown,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::TagEnd;

    use super::*;

    const MARKUP: &str = "([-+=#>*_`~|$&;:!.<\\[\\]()\\\\ \n\ta1é]|<img src=x>|!\\[a\\]\\(b\\)|```|\\[a\\]: b){0,30}";

    fn words(text: &str) -> Vec<&str> {
        text.split_whitespace().collect()
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let text = "Set max_retry_count in C# - it is 3.5 & rising.\n\n1.5 million";
        assert_eq!(escape(text), text);
        assert_eq!(
            escape("# Not a title\n\nif a:\n  b"),
            "\\# Not a title\n\n```\nif a:\n  b\n```"
        );
    }

    #[test]
    fn a_message_keeps_its_formatting_and_loses_its_html() {
        let safe = "**Bold**, [a link](https://example.org) and `<b>`";
        assert_eq!(disarm(safe), safe);
        assert_eq!(
            disarm("See ![x](https://a.test/p) <b>"),
            "See !&#91;x](https://a.test/p) &lt;b>"
        );
        assert_eq!(disarm("````rust\nlet a"), "````rust\nlet a\n````");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..ProptestConfig::with_cases(1_000)
        })]

        #[test]
        fn escaped_text_reads_the_same(text in MARKUP) {
            let (escaped, mut shown) = (escape(&text), String::new());
            for event in Parser::new_ext(&escaped, Options::ENABLE_TABLES | Options::ENABLE_MATH) {
                match event {
                    Event::Text(text) => shown.push_str(&text),
                    Event::HardBreak
                    | Event::Start(Tag::Paragraph | Tag::CodeBlock(_))
                    | Event::End(TagEnd::Paragraph | TagEnd::CodeBlock) => shown.push(' '),
                    other => prop_assert!(false, "{other:?} in {escaped:?}"),
                }
            }
            prop_assert_eq!(words(&shown), words(&text));
        }

        #[test]
        fn a_disarmed_message_is_inert_and_ends(text in MARKUP) {
            let file = format!("{}\n\n## Next", disarm(&text));
            prop_assert_eq!(active_parts(&file), []);
            let ends_in_heading = matches!(parser(&file).last(), Some(Event::End(TagEnd::Heading(_))));
            prop_assert!(ends_in_heading, "{:?}", file);
        }
    }
}
