//! What a path says on any chat site. The patterns suit both Rust and JavaScript.

use serde::Serialize;

/// Patterns for every chat site, which also judge the routes that [`crate::Routes`] lacks.
#[derive(Serialize)]
pub struct RouteSigns {
    /// For a whole segment of the path, the name of a parameter, or the fragment.
    pub temporary: &'static str,
    pub blank: &'static str,
    /// A path of the site's own pages.
    pub page: &'static str,
    /// A path that ends in an id too long to be shared by chance. It captures the id.
    pub id: &'static str,
    /// For the path, `?` and the query: an address that can name one chat among many.
    pub named: &'static str,
}

pub const ROUTE_SIGNS: RouteSigns = RouteSigns {
    temporary: "^(?:temporary|incognito|ephemeral|private)(?:[-_]?(?:[Cc]hat|[Mm]ode))?$",
    blank: r"^(?:/u/\d+)?(?:/chats?|/c)?/?$|/new(?:-chat)?/?$",
    page: concat!(
        r"/(?:[a-z]+-)?(?:settings?|preferences|customize|accounts?|profile|admin|billing|invoices?",
        "|checkout|payments?|upgrade|usage|members|keys|auth|oauth|login|logout|invite|legal|help",
        "|share|public)(?:/|$)",
        // These may come to have chats under them.
        "|/(?:projects?|gpts|gems|apps|skills|connectors|plugins|library)(?:/[^/]*)?/?$",
    ),
    id: r"/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:[a-z]+_)?[0-9A-Za-z]{16,})/?$",
    named: concat!(
        r"^(?:/u/\d+/[^/?]+|/(?:[^u/?][^/?]*|u[^/?]+))/[^/?]",
        r"|[?&](?:id|c|(?:chat|conversation|thread)(?:_id|Id)?)=[^&]",
    ),
};
