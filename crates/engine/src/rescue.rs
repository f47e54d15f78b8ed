//! Keeps backup and Erase working while the archive cannot open.
//!
//! Any other request tries to open it again, and fails with the reason. A backup is read from an
//! engine that writes only to memory, so it needs neither room on the disk nor the derived files.

use std::cell::RefCell;
use std::rc::Rc;

use futures::lock::Mutex;
use retrace_protocol::archive::{Adopt, ArchiveRequest};
use retrace_protocol::privacy::PrivacyRequest;
use retrace_protocol::transfer::{ExportFormat, TransferRequest};
use retrace_protocol::{Request, Result};

use crate::archive::{Archive, settings_from};
use crate::platform::Platform;
use crate::reply::answer;
use crate::transfer::ImportFile;
use crate::{Engine, Lane, Reply};

pub struct RescuableEngine {
    platform: Platform,
    engine: RefCell<Option<Rc<Engine>>>,
    /// Held while anything is being opened or erased.
    closed: Mutex<Closed>,
}

#[derive(Default)]
struct Closed {
    /// The settings, for whichever engine opens.
    adopted: Option<Adopt>,
    /// The one that a backup is being read from.
    copy: Option<Rc<Engine>>,
}

impl Closed {
    async fn configured(&self, engine: Engine) -> Result<Rc<Engine>> {
        if let Some(adopt) = self.adopted.clone() {
            engine.handle(Request::Archive(ArchiveRequest::Adopt(adopt)), Vec::new()).await?;
        }
        Ok(Rc::new(engine))
    }
}

impl RescuableEngine {
    pub async fn open(platform: Platform) -> Self {
        let engine = Engine::open(platform.clone()).await.ok().map(Rc::new);
        Self { platform, engine: engine.into(), closed: Mutex::default() }
    }

    fn engine(&self) -> Option<Rc<Engine>> {
        self.engine.borrow().clone()
    }

    pub async fn handle(&self, request: Request, files: Vec<Rc<dyn ImportFile>>) -> Result<Reply> {
        let engine = match (self.engine(), &request) {
            (Some(engine), _) => engine,
            (None, Request::Archive(ArchiveRequest::Adopt(adopt))) => {
                let mut closed = self.closed.lock().await;
                closed.adopted = Some(adopt.clone());
                let Some(engine) = self.engine() else {
                    return answer(adopt.clone(), async |it| Ok(settings_from(it.settings))).await;
                };
                engine
            }
            (None, _) => self.engine_for(&request).await?,
        };
        engine.handle(request, files).await
    }

    pub async fn step(&self, lane: Lane) -> bool {
        let Some(engine) = self.engine() else { return false };
        engine.step(lane).await
    }

    async fn engine_for(&self, request: &Request) -> Result<Rc<Engine>> {
        use TransferRequest::{CancelExport, ContinueExport, StartExport};
        let mut closed = self.closed.lock().await;
        if let Some(engine) = self.engine() {
            return Ok(engine);
        }
        let Platform { store, files, host, .. } = self.platform.clone();
        if let (Request::Transfer(ContinueExport(_) | CancelExport(_)), Some(copy)) =
            (request, &closed.copy)
        {
            return Ok(copy.clone());
        }
        let mut opened = Engine::open(self.platform.clone()).await;
        if let (Err(_), Request::Privacy(PrivacyRequest::EraseEverything(it))) = (&opened, request)
            && it.everywhere != Some(true)
        {
            // In this order, as in any erasing. The empty archive then notes that it was erased.
            closed.copy = None;
            files.list().iter().try_for_each(|name| files.remove(name))?;
            store.erase().await?;
            opened = Engine::open(self.platform.clone()).await;
        }
        match (opened, request) {
            (Ok(engine), _) => {
                let engine = closed.configured(engine).await?;
                *closed = Closed::default();
                self.engine.replace(Some(engine.clone()));
                Ok(engine)
            }
            (Err(_), Request::Transfer(StartExport(it))) if it.format == ExportFormat::Backup => {
                if let Some(copy) = &closed.copy {
                    return Ok(copy.clone());
                }
                let archive = Archive::open_copy(store, files, host).await?;
                let copy = Engine::over(archive, self.platform.clone()).await?;
                let copy = closed.configured(copy).await?;
                Ok(closed.copy.insert(copy).clone())
            }
            (Err(error), _) => Err(error),
        }
    }
}
