/** Asks for leave to send to a host that the user has named. Must be called straight from a click. */
export function requestHost({ protocol, hostname }: URL): Promise<boolean> {
  // Firefox asks for consent to the sending itself, in the same prompt.
  const gecko = chrome.runtime.getManifest().browser_specific_settings?.gecko;
  const consent = gecko && { data_collection: gecko.data_collection_permissions.optional };
  return chrome.permissions.request({ origins: [`${protocol}//${hostname}/*`], ...consent });
}
