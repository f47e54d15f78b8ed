//! Writes the protocol as one TypeScript module.

use std::collections::BTreeMap;
use std::fmt::Write;

use ts_rs::{Config, TS, TypeVisitor};

use crate::*;

const HEADER: &str = "// Generated from crates/protocol by build.rs. Do not edit.\n\n";

/// Collects the requests and every type that they reach.
pub struct Api {
    config: Config,
    declarations: BTreeMap<String, (&'static str, String)>,
    requests: String,
    terms: String,
}

impl Api {
    pub(crate) fn request<Fields: Call<Reply: TS + 'static> + TS + 'static>(&mut self, name: &str) {
        self.visit::<Fields>();
        self.visit::<Fields::Reply>();
        let (fields, reply) = (Fields::name(&self.config), Fields::Reply::name(&self.config));
        let _ = writeln!(self.requests, "  {name}: {{ fields: {fields}; reply: {reply} }};");
        let _ = writeln!(self.terms, "  {name}: {},", serde_json::json!(Fields::TERMS));
    }
}

impl TypeVisitor for Api {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_none() {
            return;
        }
        let (name, rust_name) = (T::ident(&self.config), std::any::type_name::<T>());
        // ts-rs spells a struct with no fields in a way that would forbid a message's `type`.
        let declaration = T::decl(&self.config).replace("Record<symbol, never>", "object");
        let declaration = format!("{}export {declaration}", T::docs().unwrap_or_default());
        match self.declarations.insert(name.clone(), (rust_name, declaration)) {
            None => T::visit_dependencies(self),
            Some((other, _)) => assert_eq!(other, rust_name, "two types are both named {name}"),
        }
    }
}

pub fn module() -> String {
    let config = Config::new().with_large_int("number");
    let mut api = Api {
        config,
        declarations: BTreeMap::new(),
        requests: String::new(),
        terms: String::new(),
    };
    archive::ArchiveRequest::describe(&mut api);
    search::SearchRequest::describe(&mut api);
    capture::CaptureRequest::describe(&mut api);
    history::HistoryRequest::describe(&mut api);
    library::LibraryRequest::describe(&mut api);
    timeline::TimelineRequest::describe(&mut api);
    privacy::PrivacyRequest::describe(&mut api);
    assist::AssistRequest::describe(&mut api);
    transfer::TransferRequest::describe(&mut api);
    trash::TrashRequest::describe(&mut api);
    undo::UndoRequest::describe(&mut api);
    rotation::RotationRequest::describe(&mut api);
    sync::SyncRequest::describe(&mut api);
    let engine_requests = std::mem::take(&mut api.requests);
    browser::BrowserRequest::describe(&mut api);
    api.visit::<transfer::BookmarksFile>();
    api.visit::<transfer::PdfFile>();
    api.visit::<Terms>();
    api.visit::<Error>();
    api.visit::<Event>();
    api.visit::<ChatSite>();
    api.visit::<library::RecentItems>();

    let mut module = String::from(HEADER);
    for (_, declaration) in api.declarations.values() {
        let _ = writeln!(module, "{declaration}\n");
    }
    let _ = writeln!(module, "export interface Api {{\n{engine_requests}}}\n");
    let _ = writeln!(module, "export interface BrowserApi {{\n{}}}\n", api.requests);
    let terms = "Record<keyof Api | keyof BrowserApi, Terms>";
    let _ = writeln!(module, "export const TERMS: {terms} = {{\n{}}};\n", api.terms);
    let errors = serde_json::json!({
        "timedOut": Error::timed_out(),
        "unconfirmed": Error::unconfirmed(),
        "notStarted": Error::not_started(),
        "stopped": Error::stopped(),
        "stoppedInWrite": Error::stopped_in_write(),
    });
    let _ = writeln!(module, "export const UNANSWERED = {errors} as const;");
    let sites = serde_json::json!(CHAT_SITES);
    let _ = writeln!(module, "export const CHAT_SITES: ChatSite[] = {sites};");
    let _ = writeln!(module, "export const MAX_RESPONSE_CHARS = {};", capture::MAX_RESPONSE_CHARS);
    let agents = BTreeMap::from(Agent::ALL.map(|agent| (agent.prefix(), agent.name())));
    let _ = writeln!(module, "export const AGENT_NAMES = {};", serde_json::json!(agents));
    let _ = writeln!(module, "export const PROGRAM_HOST = {:?};", program::PROGRAM_HOST);
    let signs = serde_json::json!(crate::ROUTE_SIGNS);
    let _ = writeln!(module, "export const ROUTE_SIGNS = {signs};");
    let defaults = serde_json::json!(Settings::default());
    let _ = writeln!(module, "export const DEFAULT_SETTINGS: Settings = {defaults};");
    let device_only = serde_json::json!(DEVICE_ONLY_SETTINGS);
    let _ =
        writeln!(module, "export const DEVICE_ONLY_SETTINGS: (keyof Settings)[] = {device_only};");
    let _ = writeln!(module, "export const MAX_TEXT_CHARS = {MAX_TEXT_CHARS};");
    let _ = writeln!(module, "export const UNTIL_RESUMED = {UNTIL_RESUMED};");
    let _ = writeln!(module, "export const UNDO_TIME = {};", undo::UNDO_TIME);
    module
}

/// Imports the file that each row of the registry names, so that no list of them is kept by hand.
pub fn chat_markup_module() -> String {
    let mut module = String::from(HEADER);
    for ChatSite { name, .. } in CHAT_SITES {
        let path = format!("../content/chat/sites/{name}.ts");
        let _ = writeln!(module, "import {{ markup as {name} }} from {path:?};");
    }
    let names = Vec::from_iter(CHAT_SITES.iter().map(|site| site.name)).join(", ");
    module + &format!("\n/** In the order of `CHAT_SITES`. */\nexport const MARKUP = [{names}];\n")
}
