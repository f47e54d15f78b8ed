// Searching and browsing the archive, as the popup, the side panel and the full tab all do it.

import "../search/index.ts";
import "./browse.css";

export * from "./action-bar.tsx";
export * from "./browser-box.tsx";
export * from "./compact.tsx";
export * from "./filter-bar.tsx";
export * from "./listing.tsx";
export * from "./status.tsx";
export * from "./use-browser.ts";
export * from "./view.ts";
