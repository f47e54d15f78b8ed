//! What to paste into each assistant. They clear the environment, so both paths are spelt out.

use anyhow::Result;
use retrace_protocol::program::AssistantSetUp;
use retrace_protocol::shell_word;
use serde_json::json;

use crate::data_folder::DataFolder;

/// For a POSIX shell.
pub fn quoted(text: &str) -> String {
    shell_word(text).unwrap_or_else(|| format!("'{}'", text.replace('\'', r"'\''")))
}

pub fn set_ups(data: &DataFolder) -> Result<Vec<AssistantSetUp>> {
    let (program, data) = (std::env::current_exe()?, data.path().to_string_lossy());
    let program = program.to_string_lossy();
    let line = format!("retrace -- {} --data {} mcp", quoted(&program), quoted(&data));
    let server = json!({"command": program, "args": ["--data", data, "mcp"]});
    let file = json!({"mcpServers": {"retrace": server}});
    let set_ups = [
        ("Claude Code", format!("claude mcp add --scope user {line}")),
        ("Codex", format!("codex mcp add {line}")),
        ("Claude Desktop (claude_desktop_config.json)", file.to_string()),
        ("Cursor (~/.cursor/mcp.json)", file.to_string()),
    ];
    Ok(set_ups.map(|(name, text)| AssistantSetUp { name: name.into(), text }).into())
}
