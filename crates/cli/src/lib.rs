//! `retrace`: the archive in a terminal and in AI assistants, over the extension's own engine.

mod agent_folders;
mod archive;
mod arguments;
mod browser;
mod commands;
mod connection;
pub mod data_folder;
mod mcp;
mod output;
pub mod platform;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use retrace_protocol::{Error, ErrorCode};

use crate::arguments::{Arguments, Command};
use crate::data_folder::DataFolder;
use crate::output::Exit;

fn run(Arguments { data, command }: Arguments) -> Result<Exit> {
    let folder = || DataFolder::open(data);
    match command {
        Command::Search(asked) => commands::search(&folder()?, &asked.query.join(" "), asked.how),
        Command::Recent(asked) => commands::search(&folder()?, "", asked),
        Command::Read(asked) => commands::read(&folder()?, asked),
        Command::Context(asked) => commands::context(&folder()?, asked),
        Command::Import(asked) => commands::import(&folder()?, asked),
        Command::Status(format) => commands::status(&folder()?, format),
        Command::Connect(asked) => commands::connect(&folder()?, asked),
        Command::Sync(asked) => commands::sync(&folder()?, asked),
        Command::Disconnect => commands::disconnect(&folder()?),
        Command::Host => browser::answer_browser(&folder()?),
        Command::Mcp(limits) => mcp::serve(folder()?, limits),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "retrace", &mut script);
            output::print(&String::from_utf8(script)?).map(|()| Exit::Done)
        }
    }
}

pub fn main() -> ExitCode {
    let exit = run(Arguments::parse()).unwrap_or_else(|error| {
        output::warn(&format!("{error:#}"));
        match error.downcast_ref::<Error>().map(|error| error.code) {
            Some(ErrorCode::BadRequest | ErrorCode::TooLarge) => Exit::BadUsage,
            _ => Exit::Failed,
        }
    });
    ExitCode::from(exit as u8)
}
