//! A page saved as one MHTML file: a MIME message whose first HTML part is the page.

use std::io::{Cursor, Read};

use encoding_rs::Encoding;
use mailparse::{MailHeaderMap, dateparse, parse_content_type, parse_headers, parse_mail};
use retrace_protocol::NewItem;

use super::html::HtmlPage;
use crate::Problem;
use crate::input::html;
use crate::input::text::decode_as;

fn unmarked(file: &[u8]) -> &[u8] {
    file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii_start()
}

/// `start` may end anywhere.
pub fn is_mhtml(start: &[u8]) -> bool {
    let name = unmarked(start).split(|&byte| byte == b':').next().unwrap_or_default();
    if !name.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'-') {
        return false;
    }
    parse_headers(unmarked(start)).is_ok_and(|(headers, _)| {
        let kind = parse_content_type(&headers.get_first_value("Content-Type").unwrap_or_default());
        // Internet Explorer saves a page with no pictures as a single part.
        kind.mimetype == "multipart/related"
            || (kind.mimetype == "text/html"
                && headers.get_first_header("Content-Location").is_some())
    })
}

/// `file` may end anywhere after the page, since only its pictures and styles follow.
pub fn read(path: &str, file: &[u8]) -> Result<NewItem, Problem> {
    let damaged = |_| Problem::Damaged("it is not valid MHTML".into());
    let message = parse_mail(unmarked(file)).map_err(damaged)?;
    let part = message.parts().find(|part| part.ctype.mimetype.contains("html"));
    if let Some(boundary) = message.ctype.params.get("boundary") {
        let boundary = format!("--{boundary}");
        if memchr::memmem::find_iter(file, &boundary).nth(1).is_none() {
            return Err(Problem::CutOff);
        }
    }
    let part = part.ok_or(Problem::NoText)?;

    let charset = part.ctype.params.get("charset");
    let encoding = charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let bytes = Box::new(Cursor::new(part.get_body_raw().map_err(damaged)?));
    let mut text = String::new();
    decode_as(bytes, encoding)?.text.read_to_string(&mut text)?;

    let url = (message.headers.get_first_value("Snapshot-Content-Location"))
        .or_else(|| part.headers.get_first_value("Content-Location"));
    // A long address is folded over several lines.
    let url = String::from_iter(url.unwrap_or_default().split_whitespace());
    let seconds = message.headers.get_first_value("Date").and_then(|date| dateparse(&date).ok());
    let mut page = HtmlPage::saved(&url, seconds.filter(|&it| it > 0).map(|it| it * 1_000));
    html::fragment(&text).for_each(|node| page.feed(&node));
    page.item(path)
}
