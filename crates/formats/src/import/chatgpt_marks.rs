//! The marks in a ChatGPT reply that its page turns into citations and widgets.

pub fn without_marks(reply: &str) -> String {
    let reply = replace_enclosed(reply, ('\u{e200}', '\u{e201}'), |mark| Some(shown_text(mark)));
    let mut reply =
        replace_enclosed(&reply, ('【', '】'), |mark| mark.contains('†').then(String::new));
    reply.retain(|c| !('\u{e200}'..='\u{e206}').contains(&c));
    let mut in_document = false;
    let is_prose = |line: &&str| {
        let opens = line.starts_with(":::writing");
        let closes = in_document && line.trim_end() == ":::";
        in_document = opens || (in_document && !closes);
        !opens && !closes
    };
    reply.split_inclusive('\n').filter(is_prose).collect()
}

/// Names and links are part of the sentence; citations, images and navigation are not.
fn shown_text(mark: &str) -> String {
    let mut fields = mark.split('\u{e202}');
    match (fields.next(), fields.next()) {
        (Some("url" | "link_title"), Some(label)) => label.into(),
        (Some("entity" | "product_entity"), Some(list)) => {
            let list: serde_json::Value = serde_json::from_str(list).unwrap_or_default();
            list[1].as_str().unwrap_or_default().into()
        }
        _ => String::new(),
    }
}

fn replace_enclosed(
    text: &str,
    (open, close): (char, char),
    replacement: impl Fn(&str) -> Option<String>,
) -> String {
    let mut pieces = text.split(open);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mark = piece.split_once(close);
        let Some((shown, rest)) = mark.and_then(|(mark, rest)| Some((replacement(mark)?, rest)))
        else {
            result.push(open);
            result.push_str(piece);
            continue;
        };
        let ends_clause = |c: char| c.is_whitespace() || ".,;:!?)".contains(c);
        if shown.is_empty() && rest.starts_with(ends_clause) {
            result.truncate(result.trim_end_matches(' ').len());
        }
        result.extend([&shown, rest]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::without_marks;

    #[test]
    fn marks_leave_clean_text_with_its_spaces() {
        let cite = "\u{e200}cite\u{e202}turn0search3\u{e201}";
        for (marked, clean) in [
            (
                format!("\u{e203}Tides lag the moon.\u{e204} {cite} So do I."),
                "Tides lag the moon. So do I.",
            ),
            (format!("Tides lag {cite}{cite}, then {cite}turn."), "Tides lag, then turn."),
            (
                "See \u{e200}entity\u{e202}[\"city\",\"Brest\"]\u{e201} first".into(),
                "See Brest first",
            ),
            ("Old【7†source】 and 【注意】".into(), "Old and 【注意】"),
            ("Never \u{e200}closed".into(), "Never closed"),
            (":::writing{id=\"1\"}\nDear Sir\n:::\n:::\n".into(), "Dear Sir\n:::\n"),
        ] {
            assert_eq!(without_marks(&marked), clean);
        }
    }
}
