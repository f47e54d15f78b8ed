//! Files that are one page each: saved HTML, MHTML, Markdown, and the text of a PDF.
//!
//! Each gives an item whose text is marked with its forms, as a capture's is.

mod furniture;
mod html;
pub mod markdown;
pub mod mhtml;
mod outline;
mod page;
pub mod pdf;
mod selection;

pub use self::html::{HtmlPage, text_of_html};
pub use self::page::{address, has_own_address};
