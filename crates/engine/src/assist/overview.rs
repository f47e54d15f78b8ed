//! Answers "what was I working on" with the topics of that time.

use retrace_core::query::{self, Query};
use retrace_protocol::search::{Block, Filter, Run};
use retrace_protocol::{Item, ProjectId, Result};

use super::Assistant;
use super::running::Running;
use super::summary::{MAX_LISTED, Opened};
use super::view::cite_item;
use super::{markdown, topics};

/// Up to this many items are all listed. Of more, the first few of each topic are.
const ALL_LISTED: usize = 30;
const TOPICS: usize = 10;
const LISTED_A_TOPIC: usize = 3;

impl Assistant {
    /// Says whether the operators in `strict` admit anything.
    pub(super) async fn overview(
        &self,
        running: &Running,
        project: Option<ProjectId>,
        strict: &str,
    ) -> Result<bool> {
        let query = Query {
            clauses: Vec::new(),
            from: None,
            ..query::parse(strict, &self.archive.calendar())
        };
        let allowed = self.words.search(&query, &|_| true, 0).await?.allowed;
        let selector =
            self.archive.selector(&Filter { project, ..Filter::default() }, &query.filters);
        let mut ids = self.archive.selected(&selector);
        ids.retain(|&id| allowed.contains(id));
        let items = self.openings(&ids[..ids.len().min(MAX_LISTED)]).await?;
        if items.is_empty() {
            return Ok(false);
        }
        running.saved.borrow_mut().is_overview = true;
        if running.choice.is_some() {
            self.write_prose(running, &items, ids.len()).await?;
            if running.saved.borrow().problem.is_none() {
                return Ok(true);
            }
        }
        let (blocks, listed) = by_topic(&items);
        running.learn(listed.iter().map(|&item| item.clone()));
        let (mut saved, total) = (running.saved.borrow_mut(), ids.len());
        saved.text = markdown::write(&blocks);
        saved.sources = listed.iter().map(|item| cite_item(item.id)).collect();
        // A topic may be named by a word of an item that is not listed.
        saved.background = items.iter().map(|(item, _)| item.id).collect();
        saved.note = (listed.len() < total).then(|| {
            format!("This lists {} of {total} items. The timeline has them all.", listed.len())
        });
        Ok(true)
    }
}

/// Also gives the items that it lists.
fn by_topic(items: &[Opened]) -> (Vec<Block>, Vec<&Item>) {
    let topics = topics::group(&Vec::from_iter(items.iter().map(|it| (&it.0, it.1.as_str()))));
    let (shown, each) = match (items.len(), topics.len()) {
        (..=ALL_LISTED, _) => (usize::MAX, usize::MAX),
        (_, count) => (TOPICS, LISTED_A_TOPIC.max(ALL_LISTED / count)),
    };
    let (mut blocks, mut listed) = (Vec::new(), Vec::new());
    for topic in topics.iter().take(shown) {
        let name = topic.name.as_deref().or((topics.len() > 1).then_some("Also"));
        blocks.extend(name.map(|name| {
            let text = format!("{name} ({})", topic.members.len());
            Block::Paragraph { start: 0, runs: vec![Run { text, strong: true, ..Run::default() }] }
        }));
        let members = Vec::from_iter(topic.members.iter().take(each).map(|&at| &items[at].0));
        let entry = |(nth, &item): (usize, &&Item)| {
            let mut title = Run { link: None, ..markdown::title_link(item) };
            // A title's own "[2]" must not become a citation.
            title.text = markdown::uncited(&title.text) + &format!(" [{}]", listed.len() + nth + 1);
            vec![Block::Paragraph { start: 0, runs: vec![title] }]
        };
        blocks.push(Block::List {
            first: None,
            entries: members.iter().enumerate().map(entry).collect(),
        });
        listed.extend(members);
    }
    (blocks, listed)
}
