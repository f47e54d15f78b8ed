//! A fragment that changes what a page shows is an item of its own, and one that scrolls is not.
//!
//! The tab says that a fragment may be a view, and the text decides. The first to be read has
//! nothing to be compared with. It takes the page's key, with the fragment in its address and the
//! view's key as an alias, and moves out if the page itself turns out to show something else.

use retrace_core::exclusion::Span;
use retrace_core::privacy::mask_secrets;
use retrace_core::urls::{self, Address};
use retrace_core::versions::Read;

use super::{Incoming, Origin};
use crate::archive::{Record, Stored, Workset};
use crate::platform::Host;

fn shows(new: &Incoming, record: &Record) -> bool {
    let text = mask_secrets(new.item.text.as_deref().unwrap_or(""));
    record.versions().is_shown_by(new.item.title.trim(), &text)
}

/// The address that `new` is filed under: its view's, or else its page's.
pub(super) fn choose(
    workset: &mut Workset,
    new: &Incoming,
    page: Address,
    origin: Origin,
) -> Address {
    let Some(view) = page.view() else { return page };
    let holder = workset.holder(&view.key).or(workset.holder(&Stored::trash_slot(&view.key)));
    if let Some(holder) = holder {
        return if holder.stored.key == page.key { page } else { view };
    }
    if let Some(from) = &new.from_backup {
        let has_the_pages_key = from.more.aliases.contains(&view.key);
        return if has_the_pages_key { Address { url: view.url, ..page } } else { view };
    }
    let time = match origin {
        Origin::Page { opened_at, .. } => opened_at,
        Origin::History | Origin::Import => new.item.time.unwrap_or(0),
        _ => return page,
    };
    let mut is_forgotten = |key: &str| workset.tombstone(key).covers(Span::at(time));
    if is_forgotten(&page.key) || is_forgotten(&view.key) {
        return if is_forgotten(&page.key) { page } else { view };
    }
    let is_other = |record: &Record| {
        let is_from_before = |read: &Read| read.0 < time;
        !record.body.text.is_empty()
            && record.versions().main.read.iter().any(is_from_before)
            && !shows(new, record)
    };
    if new.may_be_view && workset.holder(&page.key).is_some_and(is_other) { view } else { page }
}

/// The view that has its page's key for the time being.
fn lodger(record: &Record) -> Option<Address> {
    record.stored.aliases.first()?;
    let view = urls::identify(&record.stored.item.url).ok()?.view()?;
    record.stored.aliases.contains(&view.key).then_some(view)
}

/// Call it before a tab's reading of `page` is merged.
pub(super) fn make_room(workset: &mut Workset, new: &Incoming, page: &Address, host: &dyn Host) {
    let Some(view) = workset.get(&page.key).and_then(lodger) else { return };
    let is_that_view = page.view().is_some_and(|own| own.key == view.key);
    if is_that_view || new.may_be_view || new.item.text.is_none() {
        return;
    }
    let Some(mut record) = workset.take(&page.key) else { return };
    record.stored.aliases.retain(|alias| *alias != view.key);
    if shows(new, &record) {
        record.stored.item.url.clone_from(&page.url);
    } else {
        record.stored.key = view.key;
    }
    workset.put(record, host);
}

/// Call it for the first text that a tab gives `record`.
pub(super) fn note_first(record: &mut Record, page: &Address) {
    if let Some(view) = page.view().filter(|_| !page.fragment_may_be_secret()) {
        record.stored.item.url = view.url;
        record.stored.add_alias(view.key);
    }
}
