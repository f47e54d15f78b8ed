//! A WebDAV folder as a place. It asks for no lock and no condition, which servers disagree on.

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_protocol::sync::WebDav;
use retrace_protocol::{Error, ErrorCode, Result};
use url::Url;

use crate::platform::Place;

const SIZES: &str =
    r#"<?xml version="1.0"?><propfind xmlns="DAV:"><prop><getcontentlength/></prop></propfind>"#;

/// Holds a password, so it is deliberately not `Debug`.
pub struct DavRequest<'a> {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, &'a str)>,
    pub body: Option<&'a [u8]>,
    /// It is given up after this long.
    pub seconds: u32,
}

#[async_trait(?Send)]
pub trait Network {
    /// The status and the body, or `None` if there was no whole reply. It sends no cookies and
    /// follows no redirect, which could carry the password elsewhere.
    async fn send(&self, request: DavRequest<'_>) -> Option<(u16, Vec<u8>)>;
}

pub struct DavPlace<N> {
    network: N,
    /// Ends in a slash.
    folder: Url,
    authorization: Option<String>,
}

impl<N: Network> DavPlace<N> {
    pub fn new(network: N, WebDav { url, user, password }: &WebDav) -> Result<Self> {
        let bad = |message: &str| Error::new(ErrorCode::BadRequest, message);
        let folder =
            Url::parse(url.trim()).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let mut folder = folder
            .ok_or_else(|| bad("The server's address must start with https:// or http://."))?;
        if !folder.username().is_empty() || folder.password().is_some() {
            return Err(bad(
                "Give the user name and password in their own fields, not in the address.",
            ));
        }
        if folder.query().is_some() || folder.fragment().is_some() {
            return Err(bad(
                "That is the address of a web page. Give the folder's WebDAV address.",
            ));
        }
        let path = format!("{}/", folder.path().trim_end_matches('/'));
        folder.set_path(&path);
        let has_account = !user.is_empty() || !password.is_empty();
        let authorization =
            has_account.then(|| format!("Basic {}", BASE64.encode(format!("{user}:{password}"))));
        Ok(Self { network, folder, authorization })
    }

    fn failure(&self, code: ErrorCode, problem: &str) -> Error {
        Error::new(code, format!("{} {problem}", self.folder.host_str().unwrap_or_default()))
    }

    /// Any status but a success or one of `expected` is an error.
    async fn ask(
        &self,
        method: &'static str,
        name: &str,
        body: Option<&[u8]>,
        expected: &[u16],
    ) -> Result<(u16, Vec<u8>)> {
        let mut headers =
            Vec::from_iter(self.authorization.as_deref().map(|it| ("Authorization", it)));
        match method {
            "PROPFIND" => headers.extend([("Depth", "1"), ("Content-Type", "application/xml")]),
            "PUT" => headers.push(("Content-Type", "application/octet-stream")),
            _ => {}
        }
        let seconds = if matches!(method, "GET" | "PUT") { 240 } else { 30 };
        let request =
            DavRequest { method, url: format!("{}{name}", self.folder), headers, body, seconds };
        let (code, problem) = match self.network.send(request).await {
            Some(reply @ (status, _))
                if (200..300).contains(&status) || expected.contains(&status) =>
            {
                return Ok(reply);
            }
            None => (
                ErrorCode::Sync,
                "cannot be reached. Check the address and your connection.".into(),
            ),
            Some((401, _)) => (ErrorCode::Forbidden, "refused the user name or password.".into()),
            Some((403, _)) => {
                (ErrorCode::Forbidden, "does not let this account use that folder.".into())
            }
            Some((404 | 409, _)) => {
                (ErrorCode::Sync, "has no such folder, nor the one above it.".into())
            }
            Some((405 | 501, _)) => return Err(self.not_webdav()),
            Some((413 | 507, _)) => (ErrorCode::Sync, "has no room for the file.".into()),
            Some((status, _)) => (ErrorCode::Sync, format!("answered with error {status}.")),
        };
        Err(self.failure(code, &problem))
    }

    fn not_webdav(&self) -> Error {
        self.failure(ErrorCode::Sync, "does not answer as a WebDAV folder at that address.")
    }
}

/// `None` unless it is a listing, since a sign-in page must not read as an empty folder.
fn files_in(xml: &[u8]) -> Option<Vec<(String, Option<u64>)>> {
    let document = roxmltree::Document::parse(str::from_utf8(xml).ok()?).ok()?;
    let root =
        Some(document.root_element()).filter(|it| it.has_tag_name(("DAV:", "multistatus")))?;
    let files =
        root.children().filter(|it| it.has_tag_name(("DAV:", "response"))).filter_map(|response| {
            let text = |name: &str| {
                Some(
                    response
                        .descendants()
                        .find(|it| it.has_tag_name(("DAV:", name)))?
                        .text()?
                        .trim(),
                )
            };
            // A pack's name has no character that needs escaping.
            let name = text("href")?.rsplit('/').next().filter(|name| !name.is_empty())?;
            Some((name.to_owned(), text("getcontentlength").and_then(|size| size.parse().ok())))
        });
    Some(files.collect())
}

#[async_trait(?Send)]
impl<N: Network> Place for DavPlace<N> {
    async fn list(&self) -> Result<Vec<(String, Option<u64>)>> {
        match self.ask("PROPFIND", "", Some(SIZES.as_bytes()), &[404]).await? {
            (404, _) => Ok(Vec::new()),
            (_, xml) => files_in(&xml).ok_or_else(|| self.not_webdav()),
        }
    }

    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let (status, bytes) = self.ask("GET", name, None, &[404]).await?;
        Ok((status != 404).then_some(bytes))
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if let (404 | 409, _) = self.ask("PUT", name, Some(bytes), &[404, 409]).await? {
            // Another device may have made the folder meanwhile.
            self.ask("MKCOL", "", None, &[405]).await?;
            self.ask("PUT", name, Some(bytes), &[]).await?;
        }
        Ok(())
    }

    async fn delete(&self, name: &str) -> Result<()> {
        self.ask("DELETE", name, None, &[404]).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_is_read_with_any_prefix_and_a_web_page_is_not_one() {
        let listing = r#"<?xml version="1.0"?><x:multistatus xmlns:x="DAV:">
            <x:response><x:href>/dav/my%20files/</x:href></x:response>
            <x:response><x:href> https://dav.test/dav/my%20files/a.age </x:href>
              <x:propstat><x:prop><y:getcontentlength xmlns:y="DAV:">7</y:getcontentlength></x:prop></x:propstat>
            </x:response>
            <x:response><x:href>b.age</x:href><x:propstat><x:prop><x:getcontentlength/></x:prop></x:propstat></x:response>
            </x:multistatus>"#;
        let files = vec![("a.age".into(), Some(7)), ("b.age".into(), None)];
        assert_eq!(files_in(listing.as_bytes()), Some(files));
        assert_eq!(files_in(b"<html><body>Sign in</body></html>"), None);
        assert!((0..listing.len()).all(|end| files_in(&listing.as_bytes()[..end]).is_none()));
    }
}
