//! Turns a document's bytes into UTF-8, by the encoding that it is marked with or declares.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::html::{self, Node};
use crate::Problem;

/// As far as a browser looks for a page's declaration.
const START_BYTES: u64 = 1_024;

pub struct Decoded {
    /// The first bytes, which may not be text at all.
    pub start: Vec<u8>,
    /// The whole of it. Fails with [`Problem::Encoding`] where it is not text.
    pub text: Box<dyn Read>,
}

pub fn decode(bytes: Box<dyn Read>) -> io::Result<Decoded> {
    decode_as(bytes, None)
}

/// `labelled` is what the file around it says, which outranks its own declaration.
pub fn decode_as(bytes: Box<dyn Read>, labelled: Option<&'static Encoding>) -> io::Result<Decoded> {
    let (start, bytes) = peek(bytes, START_BYTES)?;
    let text = DecodeReaderBytesBuilder::new()
        .encoding(labelled.or_else(|| declared(&start)))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    let (start, text) = peek(Box::new(text), START_BYTES)?;
    Ok(Decoded { start, text: Box::new(Checked { text, unfinished: Vec::new() }) })
}

/// The first bytes, and the whole from its start.
pub fn peek(mut bytes: Box<dyn Read>, count: u64) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    (&mut bytes).take(count).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// Like [`peek`], but a failure is left for the reader to meet, who may by then know what it reads.
pub fn look_ahead(mut bytes: Box<dyn Read>, count: u64) -> (Vec<u8>, Box<dyn Read>) {
    struct Failing(Problem);
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other(self.0.clone()))
        }
    }
    let mut start = Vec::new();
    if let Err(error) = (&mut bytes).take(count).read_to_end(&mut start) {
        bytes = Box::new(Failing(error.into()));
    }
    (start.clone(), Box::new(Cursor::new(start).chain(bytes)))
}

/// What a `meta` tag declares, unless that is UTF-8, which needs no decoding.
fn declared(start: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(start);
    let label = |node| {
        let Node::Open(tag) = node else { return None };
        let label = tag.attribute("charset").or(tag.attribute("content"))?.to_lowercase();
        let label = label.rsplit("charset=").next()?.trim_matches(['"', '\'', ';']);
        Encoding::for_label_no_replacement(label.as_bytes()).filter(|_| tag.name == "meta")
    };
    let page = Some(start.trim_start()).filter(|start| start.starts_with('<'))?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let encoding = html::fragment(page).find_map(label)?.output_encoding();
    Some(encoding).filter(|&encoding| encoding != UTF_8)
}

struct Checked {
    text: Box<dyn Read>,
    /// The start of a character that the last read ended in.
    unfinished: Vec<u8>,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        self.unfinished.extend_from_slice(&buffer[..read]);
        let valid = match str::from_utf8(&self.unfinished) {
            Ok(text) => text.len(),
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return Err(io::Error::other(Problem::Encoding)),
        };
        self.unfinished.drain(..valid);
        Ok(read)
    }
}
