//! Finds which account of a team's export is the person's. The export does not say.

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::urls;
use retrace_formats::{OwnedChat, Problem};
use retrace_protocol::{Kind, Result};

use crate::archive::Archive;

const KEYS_A_READ: usize = 500;

fn key_of(url: &str) -> Option<String> {
    urls::identify(url.trim()).ok().map(|address| address.key)
}

/// That of `own_chat`, or else the one account whose chats were captured in this browser.
pub(super) async fn own_account(
    chats: &[OwnedChat],
    own_chat: Option<&str>,
    archive: &Archive,
) -> Result<String> {
    let accounts =
        BTreeMap::from_iter(chats.iter().filter_map(|it| Some((key_of(&it.url)?, &it.account))));
    if let Some(link) = own_chat {
        let account = key_of(link).and_then(|key| accounts.get(&key));
        return Ok(account.ok_or(Problem::NoSuchChat)?.to_string());
    }
    let mut seen = BTreeSet::<&String>::new();
    for keys in Vec::from_iter(accounts.keys().cloned()).chunks(KEYS_A_READ) {
        let stored = archive.stored_by_key(keys).await?;
        // A file or a link can come from a colleague, but the site shows only one's own chats.
        let own =
            stored.iter().filter(|it| it.item.kind == Kind::Conversation && !it.item.imported);
        seen.extend(own.filter_map(|it| accounts.get(&it.key)));
    }
    match Vec::from_iter(seen)[..] {
        [account] => Ok(account.to_string()),
        _ => Err(Problem::SeveralAccounts.into()),
    }
}
