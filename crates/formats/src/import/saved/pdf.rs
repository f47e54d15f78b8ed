//! A PDF, once the Import screen has read it with pdf.js and put what it found in its place.

use retrace_core::page_text::{self, BREAK};
use retrace_protocol::transfer::{PdfFile, PdfReading};
use retrace_protocol::{NewItem, Notice};

use super::page::Page;
use crate::Problem;

/// How a [`PdfFile`] starts.
pub const SIGNATURE: &[u8] = br#"{"retracePdf":"#;

pub fn read(path: &str, file: &[u8]) -> Result<NewItem, Problem> {
    let file: PdfFile = serde_json::from_slice(file).map_err(|_| Problem::Unknown)?;
    let (title, text, cut) = match file.retrace_pdf {
        PdfReading::Read { text, .. } if text.trim().is_empty() => return Err(Problem::ScannedPdf),
        PdfReading::Read { title, text, cut } => (title, text, cut),
        PdfReading::Locked => return Err(Problem::LockedPdf),
        PdfReading::TooLarge => return Err(Problem::FileTooLarge),
        PdfReading::TooSlow => return Err(Problem::Unreadable("the PDF took too long".into())),
        PdfReading::Damaged => return Err(Problem::Damaged("it is not a valid PDF".into())),
    };
    // An empty page leaves an empty paragraph.
    let paragraphs = text.split(BREAK).map(str::trim).filter(|paragraph| !paragraph.is_empty());
    let text = page_text::marked(&Vec::from_iter(paragraphs).join(BREAK), &[]);
    let item = Page { title, text, ..Page::default() }.item(path)?;
    Ok(NewItem { notices: cut.then(|| vec![Notice::Cut]), ..item })
}
