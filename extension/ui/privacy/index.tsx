// What is kept out of the archive, and how things are taken out of it.

import "../kit/index.ts";
import "./privacy.css";

export { CaptureSettings } from "./capture-settings.tsx";
export { ForgetDialog } from "./forget-dialog.tsx";
export { useNeverKeep } from "./never-keep.tsx";
export { PageStatus } from "./page-status.tsx";
export { RetentionSettings } from "./retention-settings.tsx";
export { RulesSettings } from "./rules-settings.tsx";
export { StorageSettings } from "./storage-settings.tsx";
