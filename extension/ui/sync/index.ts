// Sync's screens.

import "./sync.css";

export { JoinSync } from "./set-up.tsx";
export { SyncBanner } from "./sync-banner.tsx";
export { SyncSettings } from "./sync-settings.tsx";
