// Each store's manifest, derived from the one that an unpacked build uses.

import type source from "../../manifest.json";

export type Manifest = typeof source;

const CHROME_ONLY_PERMISSIONS = ["favicon", "offscreen", "sidePanel", "webNavigation"];
/** Firefox's names for what can leave the device, once the user turns on a provider or sync. */
const SENT_ON_REQUEST = [
  "authenticationInfo",
  "browsingActivity",
  "personalCommunications",
  "searchTerms",
  "websiteContent",
];

/** A store assigns its own key, and refuses a package that has one. */
export function chromeManifest({ key: _key, ...manifest }: Manifest): Omit<Manifest, "key"> {
  return manifest;
}

export function firefoxManifest(manifest: Manifest): object {
  const { minimum_chrome_version: _version, side_panel, ...common } = chromeManifest(manifest);
  const { "open-panel": panelCommand, ...commands } = common.commands;
  return {
    ...common,
    // A page, which can start the engine's worker itself and so needs no offscreen document.
    background: { scripts: [common.background.service_worker], type: "module" },
    permissions: common.permissions.filter((name) => !CHROME_ONLY_PERMISSIONS.includes(name)),
    // For scheduled backups, since there is no folder picker.
    optional_permissions: [...common.optional_permissions, "downloads"],
    // Firefox gives each install an address that no page can guess.
    web_accessible_resources: common.web_accessible_resources.map(({ resources, matches }) => ({
      resources,
      matches,
    })),
    sidebar_action: {
      default_panel: side_panel.default_path,
      default_title: common.name,
      default_icon: common.icons,
      open_at_install: false,
    },
    commands: {
      ...commands,
      _execute_sidebar_action: { ...panelCommand, suggested_key: { default: "Ctrl+Shift+L" } },
    },
    browser_specific_settings: {
      gecko: {
        id: "{6f0c1f0e-8a3b-4d57-9b1e-52c7a4e9d3b8}",
        strict_min_version: "147.0",
        data_collection_permissions: { required: ["none"], optional: SENT_ON_REQUEST },
      },
    },
  };
}
