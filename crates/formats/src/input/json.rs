//! Splits a JSON document into records without parsing them, so that one bad record costs only
//! itself and memory is bounded by the largest record.
//!
//! A record is an element of the top-level array. In a top-level object it is an element of a
//! member that is an array, or else the member's whole value.

use std::io::BufRead;

use crate::Problem;
use crate::limits::{MAX_JSON_DEPTH, MAX_RECORD_BYTES};

pub enum JsonStep<'a> {
    Record {
        /// Empty in a top-level array.
        member: &'a str,
        /// The error says why it cannot be parsed.
        json: Result<&'a str, String>,
    },
    NothingYet,
}

/// What may come next, between values.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Document,
    /// The document, as one record.
    Whole,
    Name,
    MemberValue,
    Element,
    End,
}

pub struct Records {
    input: Box<dyn BufRead>,
    expect: Expect,
    in_object: bool,
    member: String,
    value: Value,
}

impl Records {
    pub fn new(input: Box<dyn BufRead>) -> Self {
        let (member, value) = Default::default();
        Self { input, expect: Expect::Document, in_object: false, member, value }
    }

    /// For a document that is itself one record.
    pub fn whole(input: Box<dyn BufRead>) -> Self {
        Self { expect: Expect::Whole, ..Self::new(input) }
    }

    /// The one that is being read, or was read last.
    pub fn member(&self) -> &str {
        &self.member
    }

    /// Reads at most one buffer.
    pub fn step(&mut self) -> Result<Option<JsonStep<'_>>, Problem> {
        let buffer = self.input.fill_buf()?;
        if buffer.is_empty() {
            return if self.expect == Expect::End { Ok(None) } else { Err(Problem::CutOff) };
        }
        if !self.value.open {
            let is_filler = |byte: &&u8| byte.is_ascii_whitespace() || b",:".contains(byte);
            let filler = buffer.iter().take_while(is_filler).count();
            let first = buffer[0];
            let used = if filler > 0 { filler } else { self.punctuate(first)? };
            self.input.consume(used);
            return Ok(Some(JsonStep::NothingYet));
        }
        let used = self.value.extend(buffer);
        self.input.consume(used);
        if self.value.open {
            return Ok(Some(JsonStep::NothingYet));
        }
        match self.expect {
            Expect::Name => {
                let name = self.value.json().ok().and_then(|name| serde_json::from_str(name).ok());
                self.member = name.ok_or_else(not_json)?;
                self.expect = Expect::MemberValue;
                return Ok(Some(JsonStep::NothingYet));
            }
            Expect::MemberValue => self.expect = Expect::Name,
            Expect::Whole => self.expect = Expect::End,
            _ => {}
        }
        Ok(Some(JsonStep::Record { member: &self.member, json: self.value.json() }))
    }

    /// Takes `byte` as a bracket of the document itself, or leaves it to start a value.
    fn punctuate(&mut self, byte: u8) -> Result<usize, Problem> {
        self.expect = match (self.expect, byte) {
            (Expect::Document | Expect::MemberValue, b'[') => Expect::Element,
            (Expect::Document, b'{') => {
                self.in_object = true;
                Expect::Name
            }
            (Expect::Element, b']') if self.in_object => Expect::Name,
            (Expect::Element, b']') | (Expect::Name, b'}') => Expect::End,
            (Expect::Document | Expect::End, _) | (_, b']' | b'}') => return Err(not_json()),
            _ => {
                self.value.start();
                return Ok(0);
            }
        };
        Ok(1)
    }
}

fn not_json() -> Problem {
    Problem::Damaged("it is not valid JSON".into())
}

/// The value being read.
#[derive(Default)]
struct Value {
    open: bool,
    bytes: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
    too_large: bool,
    too_deep: bool,
}

impl Value {
    fn start(&mut self) {
        self.bytes.clear();
        *self = Self { open: true, bytes: std::mem::take(&mut self.bytes), ..Self::default() };
    }

    /// Returns how much of `buffer` belongs to the value.
    fn extend(&mut self, buffer: &[u8]) -> usize {
        let end = self.find_end(buffer);
        self.open = end.is_none();
        let used = end.unwrap_or(buffer.len());
        self.too_large |= self.bytes.len() + used > MAX_RECORD_BYTES;
        if !self.too_large {
            let needed = (self.bytes.len() + used).next_power_of_two();
            self.bytes.reserve_exact(needed - self.bytes.len());
            self.bytes.extend_from_slice(&buffer[..used]);
        }
        used
    }

    fn find_end(&mut self, buffer: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < buffer.len() {
            if self.in_string && !self.escaped {
                at += memchr::memchr2(b'"', b'\\', &buffer[at..])?;
            }
            let byte = buffer[at];
            at += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' if self.in_string => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' => {
                    self.depth += 1;
                    self.too_deep |= self.depth > MAX_JSON_DEPTH;
                }
                // A number or a literal ends at what follows it.
                b',' | b'}' | b']' if self.depth == 0 => return Some(at - 1),
                b'}' | b']' => self.depth -= 1,
                _ => continue,
            }
            if self.depth == 0 && !self.in_string {
                return Some(at);
            }
        }
        None
    }

    fn json(&self) -> Result<&str, String> {
        if self.too_large {
            Err(format!("it is larger than the limit of {} MB", MAX_RECORD_BYTES >> 20))
        } else if self.too_deep {
            Err(format!("it is nested deeper than the limit of {MAX_JSON_DEPTH} levels"))
        } else {
            str::from_utf8(&self.bytes).map_err(|_| "it is not saved as UTF-8 text".into())
        }
    }
}
