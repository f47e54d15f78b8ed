//! Tells a page that only sent the browser onward from one that a person looked at and left.

use retrace_protocol::Time;
use retrace_protocol::history::{Navigation, NavigationCause, Onward};

use super::same_page::{key, path};
use crate::urls;

/// A countdown from ten. A page that is shown for longer may have been read, however it was left.
const LONGEST_HOP: Time = 12_000;
/// Nobody takes in a page and follows a link off its site in less. Within a site people do, as
/// through a gallery.
const TOO_QUICK_FOR_A_PERSON: Time = 1_000;
/// "You are being redirected" and a link, in any wording.
const LONGEST_HOP_TEXT_CHARS: usize = 400;

/// A load that the page itself ended soon after.
#[derive(Debug, Clone, PartialEq)]
pub struct Departure<'a> {
    pub load: &'a Navigation,
    pub next: &'a Navigation,
}

impl Departure<'_> {
    /// Where the browser does not call it a redirect, any text that was read keeps the page.
    pub fn was_hop(&self, title: &str, text: &str) -> bool {
        if self.next.cause == NavigationCause::Redirect {
            return text.chars().nth(LONGEST_HOP_TEXT_CHARS).is_none();
        }
        let shown = self.next.time - self.load.time;
        let hands_over = site(&self.load.url) != site(&self.next.url);
        text.is_empty() && (names_no_page(title) || (hands_over && shown < TOO_QUICK_FOR_A_PERSON))
    }
}

pub fn departures(navigations: &[Navigation]) -> Vec<Departure<'_>> {
    let is_load = |navigation: &&Navigation| navigation.cause != NavigationCause::InPage;
    let loads = Vec::from_iter(navigations.iter().filter(is_load));
    let departure = |(at, &load): (usize, &&'_ Navigation)| {
        let next = loads[at + 1..].iter().position(|next| next.tab == load.tab)? + at + 1;
        let Navigation { cause, time, url, .. } = loads[next];
        (*cause != NavigationCause::Browser
            && time - load.time < LONGEST_HOP
            && key(url) != key(&load.url))
        .then_some((at, next))
    };
    let pairs = loads.iter().enumerate().filter_map(departure);
    pairs.map(|(load, next)| Departure { load: loads[load], next: loads[next] }).collect()
}

/// The same judgement from the history alone, which cannot tell a redirect from a click.
pub fn was_hop(url: &str, title: &str, time: Time, onward: &Onward) -> bool {
    let shown = onward.time - time;
    if path(url) == path(&onward.url) || !(0..LONGEST_HOP).contains(&shown) {
        return false;
    }
    let hands_over = onward.transition == "form_submit" || site(url) != site(&onward.url);
    // The steps of a server's redirect share one time.
    shown == 0 || names_no_page(title) || (hands_over && shown < TOO_QUICK_FOR_A_PERSON)
}

fn site(url: &str) -> Option<String> {
    urls::identify(url).ok().map(|address| address.site)
}

fn names_no_page(title: &str) -> bool {
    let title = title.to_lowercase();
    matches!(title.trim_matches(|c: char| !c.is_alphanumeric()), "" | "redirect" | "redirecting")
}
