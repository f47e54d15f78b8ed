//! Stores one batch of a file's records and counts what became of each.

use retrace_core::privacy::mask_secrets;
use retrace_formats::Record;
use retrace_protocol::Result;
use retrace_protocol::capture::Skip;
use retrace_protocol::transfer::{FileReport, ImportStage, LeftOut, SkippedRecord};

use super::Transfer;
use super::queue::Job;
use crate::ingest::{Incoming, Origin, Outcome, tidy_name};

const MAX_NAMED: usize = 200;

fn skip(report: &mut FileReport, SkippedRecord { name, reason }: SkippedRecord) {
    report.skipped += 1;
    if report.named.len() < MAX_NAMED {
        report.named.push(SkippedRecord { name: mask_secrets(&name).into_owned(), reason });
    }
}

fn count(report: &mut FileReport, outcome: &Outcome, title: &str) {
    match outcome {
        Outcome::Added(_) => report.added += 1,
        Outcome::Updated(_) => report.updated += 1,
        Outcome::Unchanged(_) => report.unchanged += 1,
        Outcome::Trimmed(_) | Outcome::Skipped(Skip::Forgotten) => report.forgotten += 1,
        Outcome::Skipped(_) => report.excluded += 1,
        Outcome::Invalid(why) => {
            let (name, reason) = (format!("“{title}”"), format!("Its address {why}."));
            skip(report, SkippedRecord { name, reason });
        }
    }
}

impl Transfer {
    pub(super) async fn import_step(&self, job: &mut Job) -> Result<()> {
        let batch = job.reading.next_batch(&self.archive).await;
        let mut records = batch.inspect_err(|_| job.report.unread = job.reading.unread())?;
        let mut report = job.reading.reached(&job.report);
        if records.is_empty() && report.stage.is_active() {
            // Only a commit moves it on to importing, so by then a backup's rules are in force.
            if job.report.stage == ImportStage::Waiting {
                job.report.stage = ImportStage::Checking;
            }
            (job.report.formats, job.report.progress) = (report.formats, report.progress);
            self.show(job);
            return Ok(());
        }
        match records.pop_if(|record| matches!(record, Record::BackupHeader(_))) {
            Some(Record::BackupHeader(header)) => self.restore_header(job, *header, report).await,
            _ => {
                report.records += records.len() as u64;
                records.retain(|record| job.restore.wants(record));
                match records.first() {
                    Some(Record::Question(_)) => self.restore_questions(job, records, report).await,
                    Some(Record::Tombstone(_)) => {
                        let tombstones = records.into_iter().filter_map(|record| match record {
                            Record::Tombstone(tombstone) => Some(tombstone),
                            _ => None,
                        });
                        self.restore_tombstones(job, tombstones.collect(), report).await
                    }
                    _ => self.store_items(job, records, report).await,
                }
            }
        }
    }

    async fn store_items(
        &self,
        job: &mut Job,
        records: Vec<Record>,
        mut report: FileReport,
    ) -> Result<()> {
        let mut transaction = self.begin_for(job).await?;
        let (mut incoming, mut vectors, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let is_backup = matches!(records.first(), Some(Record::BackupItem(_)));
        for record in records {
            self.archive.give_way().await;
            let (mut new, rows) = match record {
                Record::Item(item) => (Incoming { imported: true, ..item.into() }, vec![]),
                Record::Page(item) => {
                    (Incoming { imported: true, has_forms: true, ..item.into() }, vec![])
                }
                Record::Locus(file) => (super::loci::incoming(file), vec![]),
                Record::BackupItem(item) => {
                    let (url, title, rows) = (item.url.clone(), item.title.clone(), item.vectors());
                    if job.restore.is_asked_for(&url) {
                        report.forgotten = report.forgotten.saturating_sub(1);
                    }
                    names.push(LeftOut { url, title, kind: item.kind });
                    (job.restore.incoming(*item, &transaction.meta), rows)
                }
                Record::Skipped(record) => {
                    skip(&mut report, record);
                    continue;
                }
                Record::Remark(remark) => {
                    let has_room = report.remarks.len() < MAX_NAMED;
                    report.remarks.extend(has_room.then(|| mask_secrets(&remark).into_owned()));
                    continue;
                }
                Record::BackupHeader(_) | Record::Tombstone(_) | Record::Question(_) => continue,
            };
            self.avoid_overwriting_locus(&mut new.item, &incoming).await?;
            incoming.push(new);
            vectors.push(rows);
        }
        let titles: Vec<String> = incoming.iter().map(|new| tidy_name(&new.item.title)).collect();

        let admitting = job.restore.admitting_rules(&transaction.meta);
        let rules = std::mem::replace(&mut transaction.meta.rules, admitting);
        let origin = if is_backup { Origin::Backup } else { Origin::Import };
        let outcomes = self.ingest.stage(&mut transaction, incoming, origin).await?;
        transaction.meta.rules = rules;
        for (outcome, title) in outcomes.iter().zip(&titles) {
            count(&mut report, outcome, title);
        }
        self.commit_for(job, transaction, report).await?;
        let is_forgotten =
            |it: &Outcome| matches!(it, Outcome::Trimmed(_) | Outcome::Skipped(Skip::Forgotten));
        let left_out =
            names.into_iter().zip(&outcomes).filter(|(_, outcome)| is_forgotten(outcome));
        if is_backup {
            self.offer_left_out(job, left_out.map(|(name, _)| name).collect());
        }

        for (outcome, rows) in outcomes.iter().zip(vectors) {
            if let (Outcome::Added(id), Some(model), false) =
                (outcome, &job.restore.vector_model, rows.is_empty())
            {
                // An item whose vectors cannot be used is embedded like any other.
                let _ = self.embedding.import_vectors(model, *id, &rows);
            }
        }
        Ok(())
    }
}
