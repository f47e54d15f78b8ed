//! Reads a message into a typed request.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::archive::ArchiveRequest;
use crate::assist::AssistRequest;
use crate::capture::CaptureRequest;
use crate::history::HistoryRequest;
use crate::library::LibraryRequest;
use crate::privacy::PrivacyRequest;
use crate::rotation::RotationRequest;
use crate::search::SearchRequest;
use crate::sync::SyncRequest;
use crate::timeline::TimelineRequest;
use crate::transfer::TransferRequest;
use crate::trash::TrashRequest;
use crate::undo::UndoRequest;
use crate::{Error, ErrorCode, Result, Terms};

/// Ties a request's fields to the type of its reply, and to its terms.
pub trait Call {
    type Reply: Serialize;
    const TERMS: Terms;
}

#[derive(Debug, Clone)]
pub enum Request {
    Archive(ArchiveRequest),
    Search(SearchRequest),
    Capture(CaptureRequest),
    History(HistoryRequest),
    Library(LibraryRequest),
    Timeline(TimelineRequest),
    Privacy(PrivacyRequest),
    Assist(AssistRequest),
    Transfer(TransferRequest),
    Rotation(RotationRequest),
    Sync(SyncRequest),
    Trash(TrashRequest),
    Undo(UndoRequest),
}

impl Request {
    pub fn parse(mut message: Value) -> Result<Self> {
        let Some(name) = message.get("type").and_then(Value::as_str).map(str::to_owned) else {
            return Err(Error::bad_field("type", "a message is an object with a string type"));
        };
        macro_rules! first_group_that_knows_it {
            ($($variant:ident: $group:ty),*) => {$(
                if let Some(request) = <$group>::parse(&name, &mut message) {
                    return request.map(Self::$variant);
                }
            )*};
        }
        first_group_that_knows_it!(
            Timeline: TimelineRequest,
            Archive: ArchiveRequest, Search: SearchRequest, Capture: CaptureRequest,
            Library: LibraryRequest, Privacy: PrivacyRequest, Assist: AssistRequest,
            Transfer: TransferRequest, History: HistoryRequest, Trash: TrashRequest,
            Undo: UndoRequest, Rotation: RotationRequest, Sync: SyncRequest
        );
        Err(Error::new(ErrorCode::UnknownType, format!("type: {name:.60} is not a known request")))
    }

    pub fn terms(&self) -> Terms {
        match self {
            Self::Archive(request) => request.terms(),
            Self::Search(request) => request.terms(),
            Self::Capture(request) => request.terms(),
            Self::History(request) => request.terms(),
            Self::Library(request) => request.terms(),
            Self::Timeline(request) => request.terms(),
            Self::Privacy(request) => request.terms(),
            Self::Assist(request) => request.terms(),
            Self::Transfer(request) => request.terms(),
            Self::Rotation(request) => request.terms(),
            Self::Sync(request) => request.terms(),
            Self::Trash(request) => request.terms(),
            Self::Undo(request) => request.terms(),
        }
    }
}

/// Deserialises with an error that names the field at fault.
pub fn read_fields<T: DeserializeOwned>(fields: Value) -> Result<T> {
    serde_path_to_error::deserialize(fields).map_err(|error| {
        // serde quotes the offending value, which can be a whole page or a key.
        let problem = error.inner().to_string();
        let problem = match problem.rsplit_once(", expected ") {
            Some((_, expected)) => format!("expected {expected}"),
            None => problem,
        };
        match error.path().iter().next() {
            Some(_) => Error::bad_field(&error.path().to_string(), problem),
            None => Error::new(ErrorCode::BadRequest, problem),
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(message: Value) -> (ErrorCode, String) {
        let error = Request::parse(message).unwrap_err();
        (error.code, error.message)
    }

    #[test]
    fn a_bad_message_is_refused_with_the_field_at_fault() {
        let bad = |message: &str| (ErrorCode::BadRequest, message.to_owned());
        assert_eq!(refusal(json!({"type": "search"})), bad("missing field `query`"));
        assert_eq!(refusal(json!({"type": "get", "url": 4})), bad("url: expected a string"));
        let turns = json!([{"role": "robot", "text": ""}]);
        assert_eq!(
            refusal(json!({"type": "add", "items": [{"url": "", "title": "", "turns": turns}]})),
            bad("items[0].turns[0].role: expected `user` or `assistant`")
        );
        assert_eq!(refusal(json!({"type": "dance"})).0, ErrorCode::UnknownType);
        assert!(refusal(json!(null)).1.starts_with("type:"));
    }
}
