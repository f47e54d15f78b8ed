//! Coding agents' transcripts: JSON Lines, one file a session.
//!
//! Only prompts and replies are kept. Tool calls, their results, reasoning, subagents and whatever
//! the agent put in the person's mouth are left out, as is any record of an unknown type.

mod claude_code;
mod codex;
mod cursor;
mod gemini_cli;
mod markup;
mod object;
mod session;
mod signs;

use std::io::BufRead;

use retrace_protocol::Agent;
use retrace_protocol::transfer::ImportFormat;

use self::object::Object;
use self::session::Session;
pub use self::signs::recognise;
use super::record::{Parsed, Step};
use crate::Problem;
use crate::input::lines::{LineStep, Lines};
use crate::limits::MAX_RECORD_BYTES;

pub struct AgentDocument {
    agent: Agent,
    lines: Lines,
    /// `None` once it has been given out.
    session: Option<Session>,
}

impl AgentDocument {
    pub fn new(agent: Agent, path: &str, input: Box<dyn BufRead>) -> Self {
        Self { agent, lines: Lines::new(input), session: Some(Session::new(path)) }
    }

    pub fn format(&self) -> ImportFormat {
        match self.agent {
            Agent::ClaudeCode => ImportFormat::ClaudeCode,
            Agent::Codex => ImportFormat::Codex,
            Agent::GeminiCli => ImportFormat::GeminiCli,
            Agent::Cursor => ImportFormat::Cursor,
        }
    }

    /// Each line is a record, and the conversation comes after the last. The survey only counts.
    pub fn step(&mut self, surveying: bool) -> Result<Step, Problem> {
        let Some(session) = &mut self.session else { return Ok(Step::End) };
        let bad = |reason| Ok(Step::Record(Parsed::Bad { title: None, reason }));
        let (json, is_last) = match self.lines.step()? {
            LineStep::Record { json, is_last } => (json, is_last),
            LineStep::NothingYet => return Ok(Step::NothingYet),
            LineStep::TooLarge => {
                return bad(format!(
                    "it is larger than the limit of {} MB",
                    MAX_RECORD_BYTES >> 20
                ));
            }
            LineStep::End => {
                let whole = self.session.take().and_then(|session| session.finish(self.agent));
                return Ok(Step::Record(whole.map_or(Parsed::Ignored, Parsed::Whole)));
            }
        };
        if !surveying {
            match (Object::parse(json), self.agent) {
                (Some(record), Agent::ClaudeCode) => claude_code::read(&record, session),
                (Some(record), Agent::Codex) => codex::read(&record, session),
                (Some(record), Agent::GeminiCli) => gemini_cli::read(&record, session),
                (Some(record), Agent::Cursor) => cursor::read(&record, session),
                (None, _) if is_last => {}
                (None, _) => return bad("it is not a JSON object".into()),
            }
        }
        if session.bytes() > MAX_RECORD_BYTES {
            return Err(Problem::RecordTooLarge);
        }
        Ok(Step::Record(Parsed::Ignored))
    }
}
