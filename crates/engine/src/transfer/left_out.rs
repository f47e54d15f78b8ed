//! Offers by name what a backup holds that the person has forgotten since.

use std::rc::Rc;

use retrace_protocol::transfer::{BringBack, ImportStage, LeftOut};
use retrace_protocol::{Error, ErrorCode, Result};

use super::ImportFile;
use super::Transfer;
use super::queue::Job;
use super::reading::Reading;
use super::restore::Restore;

/// Never stored: these are the names of forgotten things.
pub struct Offer {
    source: Rc<dyn ImportFile>,
    items: Vec<LeftOut>,
}

impl Transfer {
    pub(super) fn offer_left_out(&self, job: &Job, items: Vec<LeftOut>) {
        let mut offers = self.left_out.borrow_mut();
        let fresh = || Offer { source: job.reading.source(), items: Vec::new() };
        offers.entry(job.index).or_insert_with(fresh).items.extend(items);
    }

    pub(super) fn left_out(&self, file: u32) -> Vec<LeftOut> {
        let offers = self.left_out.borrow();
        offers.get(&(file as usize)).map(|offer| offer.items.clone()).unwrap_or_default()
    }

    pub(super) async fn bring_back(&self, BringBack { file, urls }: BringBack) -> Result<()> {
        let mut queue = self.queue.lock().await;
        let (index, mut report) = (file as usize, self.import_report().await?);
        let mut offers = self.left_out.borrow_mut();
        let (Some(offer), Some(file)) = (offers.get_mut(&index), report.get_mut(index)) else {
            return Err(Error::new(ErrorCode::NotFound, "Choose the backup again first."));
        };
        if file.stage.is_active() {
            return Err(Error::new(ErrorCode::BadRequest, "This backup is still being restored."));
        }
        let restore = Restore::only(urls);
        offer.items.retain(|item| !restore.is_asked_for(&item.url));
        (file.stage, file.records, file.progress) = (ImportStage::Waiting, 0, 0.0);
        let reading = Reading::new(offer.source.clone(), 0, self.archive.host.clone());
        let erasures = self.archive.erasures();
        queue.push_back(Job { index, erasures, report: file.clone(), reading, restore });
        self.publish_report(report);
        Ok(())
    }
}
