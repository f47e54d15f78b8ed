//! The coding agents whose transcripts can be imported: their addresses, and how each is resumed.

use crate::Item;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
    GeminiCli,
    Cursor,
}

impl Agent {
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::GeminiCli, Self::Cursor];

    /// Starts the address of each of its sessions, so it never changes.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::ClaudeCode => "retrace:claude-code/",
            Self::Codex => "retrace:codex/",
            Self::GeminiCli => "retrace:gemini-cli/",
            Self::Cursor => "retrace:cursor/",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::GeminiCli => "Gemini CLI",
            Self::Cursor => "Cursor",
        }
    }

    pub fn of(url: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| url.starts_with(agent.prefix()))
    }

    /// Whether a shell would take `id` as one plain word, and the agent as no option.
    pub fn is_session_id(id: &str) -> bool {
        id.len() <= 100
            && id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    }
}

/// For a POSIX shell, fish or PowerShell. `None` if they would not all read it alike.
pub fn shell_word(text: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/_-.".contains(c);
    let ends_quote = |c: char| c.is_control() || "'‘’‚‛".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return Some(text.into());
    }
    (!text.contains(ends_quote) && !text.ends_with('\\')).then(|| format!("'{text}'"))
}

impl Item {
    /// The command that goes on with a coding agent's session. It is made anew from checked parts,
    /// since a person will paste it into a shell and a file may have held anything.
    pub fn resume_command(&self) -> Option<String> {
        let agent = Agent::of(&self.url)?;
        let id = Some(&self.url[agent.prefix().len()..]).filter(|id| Agent::is_session_id(id))?;
        let command = match agent {
            Agent::ClaudeCode => "claude --resume",
            Agent::Codex => "codex resume",
            Agent::GeminiCli => "gemini --resume",
            Agent::Cursor => "cursor-agent --resume",
        };
        let folder = self.source.as_ref().filter(|link| !link.title.starts_with('-'));
        Some(match folder.and_then(|link| shell_word(&link.title)) {
            Some(folder) => format!("cd {folder} && {command} {id}"),
            None => format!("{command} {id}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn command(url: &str, folder: &str) -> Option<String> {
        let item = json!({"id": 1, "kind": "conversation", "url": url, "title": "", "site": "",
            "firstSeen": 0, "seen": [0], "visits": 1, "places": [], "tags": [], "notices": [],
            "imported": true, "source": {"url": url, "title": folder}});
        serde_json::from_value::<Item>(item).unwrap().resume_command()
    }

    #[test]
    fn nothing_in_a_transcript_can_add_to_its_resume_command() {
        let codex = |folder| command("retrace:codex/a-1", folder).unwrap();
        assert_eq!(codex("/src/app"), "cd /src/app && codex resume a-1");
        assert_eq!(codex("/my $(app)"), "cd '/my $(app)' && codex resume a-1");
        for folder in ["/a'; touch b; '", "/a\ntouch b", "-P", "/a b\\", "/a’; b"] {
            assert_eq!(codex(folder), "codex resume a-1");
        }
        for url in ["retrace:codex/a;b", "retrace:codex/--yolo", "retrace:locus/1"] {
            assert_eq!(command(url, "/src"), None);
        }
    }
}
