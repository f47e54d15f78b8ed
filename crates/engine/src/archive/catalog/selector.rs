//! Filters, resolved to numbers so that they can be asked of every item in a scan.

use std::ops::Range;

use retrace_core::query::{Choice, Condition, QueryFilter, VIDEO_SITES, means_name};
use retrace_protocol::search::Filter;
use retrace_protocol::{ItemId, Kind, ProjectId, RoomId, Time};

use super::{Catalog, Entry};
use crate::archive::Archive;
use crate::archive::same_name;

enum Test {
    Kind(Kind),
    Site(Vec<bool>),
    /// A page or a visit of any site but these.
    PageOutside(Vec<bool>),
    Tag(Vec<bool>),
    Project(Vec<ProjectId>),
    Room(Vec<RoomId>),
    Seen(Range<Time>),
}

impl Test {
    #[inline]
    fn passes(&self, entry: &Entry) -> bool {
        let marked = |marks: &[bool], number: u32| marks.get(number as usize) == Some(&true);
        match self {
            Self::Kind(kind) => entry.kind == *kind,
            Self::Site(sites) => marked(sites, entry.site),
            Self::PageOutside(sites) => {
                matches!(entry.kind, Kind::Page | Kind::Visit) && !marked(sites, entry.site)
            }
            Self::Tag(tags) => entry.tags.iter().any(|&tag| marked(tags, tag)),
            Self::Project(ids) => entry.places.iter().any(|place| ids.contains(&place.project)),
            Self::Room(ids) => {
                entry.places.iter().filter_map(|place| place.room).any(|room| ids.contains(&room))
            }
            Self::Seen(range) => entry.seen.iter().any(|time| range.contains(time)),
        }
    }
}

pub struct Selector {
    choices: Vec<Choice<Test>>,
    /// All plain time limits together, since one and the same day must satisfy them.
    pub period: Range<Time>,
}

impl Selector {
    pub fn everything() -> Self {
        Self { choices: Vec::new(), period: Time::MIN..Time::MAX }
    }

    #[inline]
    pub fn admits(&self, entry: &Entry) -> bool {
        entry.times().any(|time| self.period.contains(&time))
            && self.choices.iter().all(|choice| choice.holds(|test| test.passes(entry)))
    }

    fn require(&mut self, mut any_of: Vec<Test>, negated: bool) {
        match any_of.as_mut_slice() {
            [Test::Seen(range)] if !negated => {
                self.period = self.period.start.max(range.start)..self.period.end.min(range.end);
            }
            _ => self.choices.push(Choice { any_of, negated }),
        }
    }
}

/// Tells the sites that `site:wanted` means: a host with those under it, or one label of a host,
/// since `github` is how people shorten github.com.
pub fn site_matcher(wanted: &str) -> impl Fn(&str) -> bool + use<> {
    let wanted = wanted.to_lowercase().trim_start_matches("www.").to_owned();
    move |site| {
        let is_under = |sub: &str| sub.is_empty() || sub.ends_with('.');
        let mut labels = site.as_bytes().split(|&byte| byte == b'.');
        site.strip_suffix(&wanted).is_some_and(is_under) || labels.any(|it| it == wanted.as_bytes())
    }
}

impl Catalog {
    fn site_test(&self, wanted: &str) -> Test {
        Test::Site(self.sites_where(site_matcher(wanted)))
    }

    fn video_sites(&self) -> Vec<bool> {
        let matchers = VIDEO_SITES.map(site_matcher);
        self.sites_where(|site| matchers.iter().any(|is_under| is_under(site)))
    }

    fn tag_test(&self, wanted: &str) -> Test {
        Test::Tag(self.contents.tags.matching(|tag| same_name(tag, wanted)))
    }
}

impl Archive {
    /// Combines a view's filter with the operators typed in its query.
    pub(crate) fn selector(&self, filter: &Filter, typed: &[QueryFilter]) -> Selector {
        let (catalog, meta) = (self.catalog.borrow(), self.meta.borrow());
        let mut selector = Selector::everything();
        let names_project = typed
            .iter()
            .flat_map(|choice| &choice.any_of)
            .any(|c| matches!(c, Condition::Project(_)));
        let tests = [
            // A typed `project:` reaches beyond the project that the view is in.
            filter.project.filter(|_| !names_project).map(|id| Test::Project(vec![id])),
            filter.room.map(|id| Test::Room(vec![id])),
            filter.kind.map(Test::Kind),
            filter.site.as_deref().map(|site| catalog.site_test(site)),
            filter.tag.as_deref().map(|tag| catalog.tag_test(tag)),
            filter.after.map(|time| Test::Seen(time..Time::MAX)),
            filter.before.map(|time| Test::Seen(Time::MIN..time)),
        ];
        tests.into_iter().flatten().for_each(|test| selector.require(vec![test], false));

        let resolve = |condition: &Condition| match condition {
            Condition::Is(kind) => Test::Kind(*kind),
            Condition::Article => Test::PageOutside(catalog.video_sites()),
            Condition::Video => Test::Site(catalog.video_sites()),
            Condition::Site(site) => catalog.site_test(site),
            Condition::Tag(name) => {
                Test::Tag(catalog.contents.tags.matching(|tag| means_name(name, tag)))
            }
            Condition::After(time) => Test::Seen(*time..Time::MAX),
            Condition::Before(time) => Test::Seen(Time::MIN..*time),
            Condition::Room(name) => Test::Room(
                meta.rooms
                    .iter()
                    .filter(|room| means_name(name, &room.name))
                    .map(|room| room.id)
                    .collect(),
            ),
            Condition::Project(name) => Test::Project(
                meta.projects
                    .iter()
                    .filter(|project| means_name(name, project.shown_name()))
                    .map(|project| project.id)
                    .collect(),
            ),
        };
        for choice in typed {
            selector.require(choice.any_of.iter().map(resolve).collect(), choice.negated);
        }
        selector
    }

    /// The visible items that `filter` admits, newest first.
    pub(crate) fn select(&self, filter: &Filter) -> Vec<ItemId> {
        self.selected(&self.selector(filter, &[]))
    }

    /// Newest first.
    pub(crate) fn selected(&self, selector: &Selector) -> Vec<ItemId> {
        let catalog = self.catalog.borrow();
        let selected = catalog.visible().filter(|(_, entry)| selector.admits(entry));
        let mut found = Vec::from_iter(selected.map(|(id, entry)| (entry.last_seen(), id)));
        found.sort_unstable();
        found.into_iter().rev().map(|(_, id)| id).collect()
    }

    /// Those in the Trash are included, so that restoring one never revives a deleted shelf or tag.
    pub(crate) fn ids_where(&self, test: impl Fn(&Entry) -> bool) -> Vec<ItemId> {
        self.catalog
            .borrow()
            .even_trashed()
            .filter(|(_, entry)| test(entry))
            .map(|(id, _)| id)
            .collect()
    }
}
