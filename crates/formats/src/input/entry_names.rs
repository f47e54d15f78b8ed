//! Decides from names alone which files of an export are opened, so that account and billing
//! files are never read. What an opened file is, its content decides.

const ACCOUNT_FILES: [&str; 3] = ["user.json", "users.json", "login_history.json"];
const ACCOUNT_WORDS: &str = "account accounts addresses autofill billing contact contacts financial \
    invoice invoices login pay payment payments profile subscription subscriptions user users wallet";

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

pub fn is_account_file(path: &str) -> bool {
    ACCOUNT_FILES.contains(&file_name(path).as_str())
}

pub fn is_zip(path: &str) -> bool {
    file_name(path).ends_with(".zip")
}

/// As ChatGPT and Claude name their conversation files and the zips that hold them.
pub fn holds_conversations(path: &str) -> bool {
    let name = file_name(path);
    name.starts_with("conversations") && (name.ends_with(".json") || name.ends_with(".zip"))
}

/// In a chat export, all but the conversations is account data or an attachment. Takeout
/// translates its names, so there any document that does not look private is opened.
pub fn is_opened(path: &str, in_chat_export: bool) -> bool {
    let (name, lower) = (file_name(path), path.to_lowercase());
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    if holds_conversations(path) {
        return true;
    }
    if name.starts_with('.') || (in_chat_export && !lower.contains("takeout")) {
        return false;
    }
    match name.rsplit('.').next() {
        Some("md") => true,
        Some("json" | "html" | "htm" | "zip") => {
            !words.any(|word| ACCOUNT_WORDS.split(' ').any(|private| private == word))
        }
        _ => false,
    }
}
