// Permission to reach a host that the user has named, such as a provider or a WebDAV server.

export function originsOf({ protocol, hostname }: URL): string[] {
  return [`${protocol}//${hostname}/*`];
}

/** Must be called straight from a click. */
export function requestHost(address: URL): Promise<boolean> {
  // Firefox asks for consent to the sending itself, in the same prompt.
  const gecko = chrome.runtime.getManifest().browser_specific_settings?.gecko;
  const consent = gecko && { data_collection: gecko.data_collection_permissions.optional };
  return chrome.permissions.request({ origins: originsOf(address), ...consent });
}
