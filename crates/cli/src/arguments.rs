//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use retrace_protocol::search::{self, DEFAULT_LIMIT, MAX_LIMIT};

const EXIT_CODES: &str = "\
Exit codes:
  0  Done
  1  Nothing was found (a search with --json gives 0 and an empty list)
  2  The command line was wrong
  3  A file could not be imported; the others were
  4  Any other failure";

/// Find any page you read or AI chat you had, by what it was about.
#[derive(Parser)]
#[command(name = "retrace", version, after_help = EXIT_CODES)]
pub struct Arguments {
    /// The folder that holds this program's copy of the archive
    #[arg(long, global = true, value_name = "DIR", env = "RETRACE_ARCHIVE")]
    pub data: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Search by words and by meaning
    Search(Search),
    /// Print one item
    Read(Read),
    /// List the newest items
    Recent(Listing),
    /// Print the passages that matter as Markdown, to paste into a chat
    Context(Context),
    /// Import exports, backups and coding agents' transcripts
    Import(Import),
    /// Say what the archive holds, and how fresh it is
    Status(Format),
    /// Let the extension pair with this program, so that both hold one archive
    Connect(Connect),
    /// Exchange changes with the browser's files now. The other commands do so when needed
    Sync(Sync),
    /// Undo connect, and delete the key
    Disconnect,
    /// Answer one native message
    #[command(hide = true)]
    Host,
    /// Serve search, read and recent to an AI assistant, over MCP on stdio
    Mcp(McpLimits),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Search {
    /// Words, "phrases", and operators such as site:, tag:, project:, is:chat and after:
    #[arg(required = true)]
    pub query: Vec<String>,
    #[command(flatten)]
    pub how: Listing,
}

#[derive(Args)]
pub struct Listing {
    /// The most items to list
    #[arg(short = 'n', long, default_value_t = DEFAULT_LIMIT)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_LIMIT)))]
    pub limit: u32,
    /// How a query is matched
    #[arg(long, default_value = "auto")]
    pub mode: Mode,
    #[command(flatten)]
    pub format: Format,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Mode {
    Auto,
    Words,
    Meaning,
    Thorough,
}

impl From<Mode> for search::Mode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Auto => Self::Auto,
            Mode::Words => Self::Words,
            Mode::Meaning => Self::Meaning,
            Mode::Thorough => Self::Thorough,
        }
    }
}

#[derive(Args)]
pub struct Read {
    /// Its address, as a search prints it
    pub url: String,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Context {
    #[arg(required_unless_present = "urls")]
    pub query: Vec<String>,
    /// Take the passages from this item; may be repeated
    #[arg(long = "url", value_name = "URL")]
    pub urls: Vec<String>,
    /// The most characters to print
    #[arg(long)]
    pub max_chars: Option<u32>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Import {
    /// Files, and folders to look through
    #[arg(required_unless_present = "agents", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Import what is new from Claude Code, Codex, Gemini CLI and Cursor
    #[arg(long)]
    pub agents: bool,
    /// For an encrypted backup: ask for its recovery key, or read that from stdin
    #[arg(long)]
    pub key: bool,
    /// For a team's export: the address of one of your own chats
    #[arg(long, value_name = "URL")]
    pub own_chat: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct Connect {
    /// Keep sync's encrypted files in this folder, such as one that your other devices share
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Join the archive in that folder now. Its recovery key is asked for, or read from stdin
    #[arg(long, requires = "folder")]
    pub key: bool,
    /// A Chromium user data folder, instead of the usual ones; may be repeated
    #[arg(long = "profile", value_name = "DIR")]
    pub profiles: Vec<PathBuf>,
    /// Also admit this extension, such as a store's build of Retrace; may be repeated
    #[arg(long = "extension-id", value_name = "ID")]
    pub extension_ids: Vec<String>,
}

#[derive(Args)]
pub struct Sync {
    #[arg(long, hide = true)]
    pub in_background: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct McpLimits {
    /// Serve only this project; may be repeated
    #[arg(long = "project", value_name = "NAME")]
    pub projects: Vec<String>,
    /// The most that one result may take, at three bytes a token
    #[arg(long, default_value_t = 6_000, value_parser = value_parser!(u32).range(1_000..))]
    pub max_tokens: u32,
}
