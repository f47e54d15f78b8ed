//! Knows a banking, health or messaging page by what it shows, on a site that no rule names.
//!
//! Words alone decide nothing, since news and forums use the same ones. A page needs *records*:
//! labelled figures of the reader's own. Points for those, for the menus of such a site and for a
//! session are then weighed against the marks of something published.

mod cues;
mod figures;
mod page;
#[cfg(test)]
mod tests;

use cues::{Cue, Cues};
pub use figures::mask_private_title;
use page::{Line, Page, each, points};
use retrace_protocol::private_page::{PageSigns, PrivatePlace};

/// The points from which a page is private.
const ENOUGH: i32 = 7;
/// With fewer points for records, the rest does not count.
const FEWEST_FOR_RECORDS: i32 = 2;
/// A long table is no more private than a short one, and may be somebody's example.
const MOST_FOR_RECORDS: i32 = 8;

/// `text` is the page's main text, before any masking.
pub fn private_place(
    signs: &PageSigns,
    url: &str,
    title: &str,
    text: &str,
) -> Option<PrivatePlace> {
    let page = Page::read(signs, url, title, text);
    let scores = [
        (messaging(&page), PrivatePlace::Messaging),
        (health(&page), PrivatePlace::Health),
        (banking(&page), PrivatePlace::Banking),
    ];
    let best = scores.into_iter().max_by_key(|&(score, _)| score);
    best.filter(|&(score, _)| score >= ENOUGH).map(|(_, place)| place)
}

fn weigh(page: &Page, records: i32, menus: i32) -> i32 {
    if records < FEWEST_FOR_RECORDS {
        return 0;
    }
    records.min(MOST_FOR_RECORDS) + menus.min(3) + page.session()
        - page.publicity()
        - page.wordiness()
}

fn banking(page: &Page) -> i32 {
    // Rates and fees stand beside the same words as balances do.
    let is_sum = |line: &Line| {
        let Line { figures, cues } = line;
        figures.money && (figures.odd_money || !(figures.percent || cues.has(Cue::Offer)))
    };
    let with_sum = |cue| page.count(4, |line, near| line.cues.has(cue) && near.iter().any(is_sum));
    let (balances, accounts) = (with_sum(Cue::Balance), with_sum(Cue::AccountKind));
    let is_own_number = |line: &Line| line.figures.long_number && !line.cues.has(Cue::Offer);
    let numbers = page.count(2, |line, near| {
        line.figures.account_digits
            || ((line.cues.has(Cue::AccountNumber) || line.cues.has(Cue::AccountKind))
                && near.iter().any(is_own_number))
    });
    let entries = page.count(4, |line, near| line.figures.date && near.iter().any(is_sum));
    let odd_sums = page.count(1, |line, _| line.figures.odd_money);
    let movements = page.in_fields(Cue::Movement);
    let menus = page.labelled(Cue::BankMenu);
    let kinds = page.labelled(Cue::AccountKind) + accounts;
    // Shops, games and phone companies show balances, cards and payments too.
    let is_bank = menus + kinds + movements >= 1;
    if !is_bank
        || (odd_sums == 0 && numbers == 0 && (balances == 0 || page.in_fields(Cue::Offer) >= 2))
    {
        return 0;
    }
    let records = points(balances > 0, 3)
        + points(accounts > 0 && (odd_sums > 0 || numbers > 0), 2)
        + points(numbers > 0, 2)
        + numbers.min(balances + accounts).min(2)
        + points(entries >= 2 && (movements + balances + numbers > 0 || menus >= 2), 2)
        + points(entries >= 2 && movements >= 2, 1)
        + points(odd_sums >= 2 && balances + accounts + movements > 0, 1);
    let is_shop = page.labelled(Cue::Shop) >= 2 && accounts < 2;
    let is_notice =
        numbers == 0 && (page.in_fields(Cue::CompanyReport) > 0 || page.title.has(Cue::Offer));
    weigh(page, records, menus) - points(is_shop, 5) - points(is_notice, 6)
}

fn health(page: &Page) -> i32 {
    // A reference table gives ranges; a result is one value.
    let results = page.count(3, |line, near| {
        let is_named = line.cues.has(Cue::Analyte);
        let is_measured = near
            .iter()
            .any(|line| line.figures.lab_unit || line.figures.range || line.figures.percent);
        let values = if line.figures.any { &near[..1] } else { near };
        (line.figures.lab_unit && line.figures.value)
            || (line.cues.has(Cue::Outcome) && line.cues.is_label)
            || (is_named && is_measured && values.iter().any(|line| line.figures.value))
    });
    let medicines = page.count(3, |line, near| {
        line.figures.dose && near.iter().any(|line| line.cues.has(Cue::Directions))
    });
    let identities = page.count(2, |line, near| {
        line.cues.has(Cue::PatientField)
            && near.iter().any(|line| line.figures.date || line.figures.long_number)
    });
    let visits = page.count(3, |_, near| {
        near.iter().any(|line| line.figures.date)
            && near.iter().any(|line| line.cues.has(Cue::Clinician))
    });
    let dates = page.count(1, |line, _| line.figures.date);
    let own = page.labelled(Cue::OwnRecord).max(points(page.title.has(Cue::OwnRecord), 1));
    let fields = page.in_fields(Cue::RecordField);
    let menus = page.labelled(Cue::HealthMenu) + own;
    // Leaflets and case reports have the figures too, but no patient, date or portal around them.
    let is_portal = page.signed_in && (menus >= 2 || (menus == 1 && results >= 2));
    let is_personal = identities + own > 0 || is_portal || (dates > 0 && fields + menus >= 2);
    // A date of birth alone is on any profile.
    if !is_personal || (results + medicines + menus == 0 && fields < 2) {
        return 0;
    }
    let records = points(results > 0, 2)
        + points(results >= 2, 1)
        + points(medicines > 0, 2)
        + points(medicines >= 2, 1)
        + points(identities > 0, 3)
        + points(visits > 0 && menus >= 2, 2)
        + points(dates > 0 || results + medicines > 0, fields.min(3))
        + points(own > 0 && dates + results + medicines > 0, 1 + i32::from(menus >= 3));
    let is_reference = page.labelled(Cue::Reference) >= 2 && identities == 0;
    let is_priced = page.count(1, |line, _| line.figures.money && !line.figures.lab_unit) > 0;
    let is_shop = is_priced && page.labelled(Cue::Shop) > 0 && identities + fields == 0;
    weigh(page, records, menus) - points(is_reference, 4) - points(is_shop, 4)
}

/// Messages are sentences in the first person, so here it is the app around them that tells.
fn messaging(page: &Page) -> i32 {
    let is_app = each(&page.signs.software).any(|name| Cues::of(name).has(Cue::ChatSoftware));
    let software = if is_app { 4 } else { points(page.title.has(Cue::ChatSoftware), 2) };

    let folders = page.labelled(Cue::MailFolder);
    let headers =
        page.fields.iter().map(|line| &line.cues).filter(|cues| cues.starts_with(Cue::MailHeader));
    let has_inbox =
        page.has_control(Cue::Inbox) || (page.signed_in && page.labelled(Cue::Inbox) > 0);
    let mail = points(has_inbox && folders >= 2, 3 + folders.min(5))
        + points(has_inbox && page.title.has(Cue::Inbox), 2)
        + points(has_inbox && cues::variety(headers, Cue::MailHeader) >= 2, 1);

    let has_composer =
        each(&page.signs.writing_boxes).any(|label| Cues::of(label).starts_with(Cue::Composer));
    let menus = page.labelled(Cue::ChatMenu);
    let is_timed = page.is_timed();
    // A help bubble in a corner has a box and a log too, but the main text is not its messages.
    let is_chat = (has_composer && (is_timed || menus >= 2 || is_app))
        || (is_timed && (is_app || (menus >= 3 && page.signs.has_log)));
    let chat = points(
        is_chat && page.labelled(Cue::Assistant) == 0,
        points(has_composer, 3)
            + points(is_timed, 2)
            + points(page.signs.has_log, 2)
            + menus.min(3),
    );

    // People paste code and examples to each other, so only a declared publication counts in full.
    let publicity = if is_app || (has_composer && menus >= 2) {
        page.publicity().min(1)
    } else {
        page.publicity()
    };
    let app = mail.max(chat);
    points(app > 0, app + software + page.session().min(2) - publicity)
}
