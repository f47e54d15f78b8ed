//! The one way in. Whatever its source, an item passes the same gate, masking and limits here.

mod add;
mod aliases;
mod capture;
mod frames;
mod gate;
mod merge;
mod restoring;
mod tidy;
mod unnamed;
mod views;

use std::ops::Range;
use std::rc::Rc;

use retrace_core::exclusion::UNNAMED_CHATS_KEY;
use retrace_core::privacy::mask_private_title;
use retrace_core::urls::{self, Address, Refusal, fallback_key};
use retrace_core::versions::Framed;
use retrace_protocol::capture::{Arrival, Skip};
use retrace_protocol::paragraph::FramedText;
use retrace_protocol::private_page::{PageSigns, PrivatePlace};
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{ItemId, Kind, NewItem, Notice, Place, Result, Time};

use self::aliases::Originals;
use self::capture::OpenedWhileOff;
pub(crate) use self::gate::{Gate, Known};
pub(crate) use self::restoring::FromBackup;
pub(crate) use self::tidy::tidy_name;
use crate::archive::Archive;
use crate::archive::{Body, Record, Stored, Transaction, Workset};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The `add` request.
    Request,
    /// The user writing a locus.
    Note,
    Page {
        opened_at: Time,
        manual: bool,
    },
    Chat {
        opened_at: Time,
        manual: bool,
        reaches_end: bool,
        live: bool,
        unfinished: bool,
    },
    History,
    Import,
    /// Retrace's own JSON, whose items are whole records.
    Backup,
}

impl Origin {
    pub fn is_save_now(self) -> bool {
        matches!(self, Self::Page { manual: true, .. } | Self::Chat { manual: true, .. })
    }
}

#[derive(Default)]
pub struct Incoming {
    pub item: NewItem,
    /// Left empty, the origin decides.
    pub places: Vec<Place>,
    /// See [`retrace_protocol::Item::imported`].
    pub imported: bool,
    /// Its text was marked by an importer, as a capture's is.
    pub has_forms: bool,
    /// These six are as a tab reported them: see [`retrace_protocol::capture::CapturePage`].
    pub arrivals: Vec<Arrival>,
    pub rewritten: Vec<String>,
    pub signs: PageSigns,
    pub frames: Vec<FramedText>,
    pub canonical: Option<String>,
    pub may_be_view: bool,
    /// A visit to an address that a page gave itself as it loaded, with the time of that load.
    pub is_backdated: bool,
    /// The places of turns that were written in a pause, before their chat had an address.
    pub paused_turns: Range<usize>,
    /// The turns are from the site's own response, with the times at which they were written.
    pub is_fetched: bool,
    /// Made from `frames`.
    pub framed: Framed,
    /// Set by the gate.
    pub private: Option<PrivatePlace>,
    pub from_backup: Option<Box<FromBackup>>,
}

impl Incoming {
    fn keep_title_only(&mut self) {
        (self.item.text, self.item.turns, self.item.notices) = (None, None, None);
        self.item.title = mask_private_title(&self.item.title);
        self.from_backup.iter_mut().for_each(|it| it.more.copies.clear());
    }

    fn is_asked_for(&self) -> bool {
        self.from_backup.as_ref().is_some_and(|it| it.asked_for)
    }
}

impl From<NewItem> for Incoming {
    fn from(item: NewItem) -> Self {
        Self { item, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Added(ItemId),
    Updated(ItemId),
    Unchanged(ItemId),
    /// From a backup, without a part that has been forgotten since.
    Trimmed(ItemId),
    Skipped(Skip),
    /// Its URL cannot be used.
    Invalid(Refusal),
}

impl Outcome {
    pub fn id(&self) -> Option<ItemId> {
        match *self {
            Self::Added(id) | Self::Updated(id) | Self::Unchanged(id) | Self::Trimmed(id) => {
                Some(id)
            }
            Self::Skipped(_) | Self::Invalid(_) => None,
        }
    }
}

pub(crate) struct Ingest {
    archive: Rc<Archive>,
    opened_while_off: OpenedWhileOff,
}

impl Ingest {
    pub(crate) fn new(archive: &Rc<Archive>) -> Self {
        Self { archive: archive.clone(), opened_while_off: OpenedWhileOff::default() }
    }

    /// Also knows the chats on the hosts that the person has named.
    fn identify(&self, url: &str) -> Result<Address, Refusal> {
        let mut address = urls::identify(url)?;
        let serves = |origin: &String| {
            address.url.strip_prefix(origin).is_some_and(|path| path.starts_with('/'))
        };
        let is_named = || self.archive.settings.borrow().open_web_ui.iter().any(serves);
        address.is_chat |= address.chat_id().is_some() && is_named();
        Ok(address)
    }

    /// Stages the items and gives an outcome for each. Call it once a transaction.
    pub(crate) async fn stage(
        &self,
        transaction: &mut Transaction<'_>,
        incoming: Vec<Incoming>,
        origin: Origin,
    ) -> Result<Vec<Outcome>> {
        let identify = |new: &Incoming| match origin {
            Origin::Backup => urls::identify_stored(&new.item.url),
            _ => self.identify(&new.item.url),
        };
        let mut addresses = Vec::from_iter(incoming.iter().map(identify));
        if let ([new], [Ok(address)]) = (&incoming[..], &mut addresses[..])
            && new.item.turns.is_none()
            && new.item.notices.iter().flatten().any(|it| *it == Notice::LayoutNotRecognised)
            && let [stored] =
                &self.archive.stored_by_key(std::slice::from_ref(&address.key)).await?[..]
            && stored.item.kind == Kind::Conversation
        {
            address.key = fallback_key(&address.key);
        }
        let known = || {
            incoming.iter().zip(&addresses).filter_map(|(new, it)| Some((new, it.as_ref().ok()?)))
        };
        let mut keys = Vec::from_iter(addresses.iter().flatten().flat_map(Address::keys));
        for (new, address) in known() {
            keys.extend(new.from_backup.iter().flat_map(|from| from.more.aliases.clone()));
            keys.extend(new.frame_keys());
            if matches!(origin, Origin::Page { .. }) {
                let named = address.original(new.canonical.as_deref());
                keys.extend(named.iter().chain([&address.key]).map(|it| Stored::claim_on(it)));
                keys.extend(named);
            }
        }
        keys.extend(origin.may_name_a_chat().then(|| UNNAMED_CHATS_KEY.to_owned()));
        let mut workset = self.archive.workset(&keys).await?;
        let spellings = known().map(|(new, address)| (new.item.url.as_str(), address));
        workset.absorb_former(self.archive.former_tombstones(spellings).await?);
        let mut outcomes = Vec::with_capacity(incoming.len());
        for (new, address) in incoming.into_iter().zip(addresses) {
            self.archive.give_way().await;
            outcomes.push(match address {
                Ok(address) => (self.take_one(transaction, &mut workset, new, address, origin))
                    .unwrap_or_else(Outcome::Skipped),
                Err(Refusal::NeverKept) => Outcome::Skipped(Skip::NeverKept),
                Err(refusal) => Outcome::Invalid(refusal),
            });
        }
        workset.stage(transaction);
        Ok(outcomes)
    }

    fn take_one(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        mut new: Incoming,
        page: Address,
        origin: Origin,
    ) -> Result<Outcome, Skip> {
        let is_from_a_tab = matches!(origin, Origin::Page { .. });
        let page_key = page.fragment.is_some().then(|| page.key.clone());
        let address = &views::choose(workset, &new, page, origin);
        let (settings, host) = (self.archive.settings.borrow(), &*self.archive.host);
        if origin.may_name_a_chat() {
            unnamed::recognise(&transaction.meta, workset, &mut new, address, origin);
        }
        new.sift_frames(address, origin, &transaction.meta.rules, workset);
        let gate = Gate::new(&transaction.meta, &settings, host, address, origin);
        let admitted = gate.admit(&mut new, Known::of(workset, &address.key));
        if admitted == Err(Skip::Paused) && matches!(origin, Origin::Chat { .. }) {
            // The hashes of a pause's turns must not wait for room on the disk.
            transaction.make_urgent();
        }
        admitted?;
        let new = tidy::tidy(new, address, self.archive.now());
        let named = match page_key.filter(|key| *key != address.key) {
            _ if !is_from_a_tab => None,
            // A page that was still loading may only have looked like another view.
            Some(key) => Some(key),
            None => address.original(new.canonical.as_deref()),
        };
        let trashed = workset.holder(&Stored::trash_slot(&address.key)).map(|it| &it.stored);
        if let Some(Stored { key, trashed: Some(trashed), .. }) = trashed
            && trashed.reason == TrashReason::AgedOut
            && origin != Origin::Backup
        {
            // It is no longer old.
            workset.untrash(&key.clone(), host);
        }
        let former = aliases::borrower(workset, &address.key);
        let outcome = match (origin, &former) {
            (Origin::Backup, _) => self.restore_one(transaction, workset, new, address)?,
            // These bring nothing that a page could have written over another's text.
            (Origin::History | Origin::Import, Some(key)) => {
                return Ok(self.merge_one(transaction, workset, new, address, key, origin));
            }
            _ => {
                if is_from_a_tab {
                    views::make_room(workset, &new, address, host);
                }
                self.merge_one(transaction, workset, new, address, &address.key, origin)
            }
        };
        let has_aliases =
            || workset.get(&address.key).is_some_and(|it| !it.stored.aliases.is_empty());
        let may_repeat =
            is_from_a_tab || former.is_some() || (origin == Origin::Backup && has_aliases());
        if !may_repeat {
            return Ok(outcome);
        }
        let originals = Originals { former, named: named.as_deref() };
        Ok(match self.join_repeats(transaction, workset, &address.key, originals) {
            Some(id) if Some(id) != outcome.id() => Outcome::Updated(id),
            _ => outcome,
        })
    }

    fn merge_one(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        new: Incoming,
        address: &Address,
        key: &str,
        origin: Origin,
    ) -> Outcome {
        let before = workset.take(key);
        let mut record = before.clone().unwrap_or_else(|| Record {
            stored: Stored::blank(transaction.meta.take_item_id(), address),
            body: Body::default(),
        });
        let may_be_first_view = new.may_be_view && record.body.is_empty();
        self.merge(transaction, &mut record, new, address, origin);
        if may_be_first_view && !record.body.is_empty() {
            views::note_first(&mut record, address);
        }
        let outcome = match before {
            None => Outcome::Added,
            Some(before) if before == record => Outcome::Unchanged,
            Some(_) => Outcome::Updated,
        };
        outcome(workset.put(record, &*self.archive.host))
    }
}
