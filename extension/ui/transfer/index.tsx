// Import, export and backups.

import "./transfer.css";

export { BackupBanner } from "./backup-banner.tsx";
export { BackupSettings } from "./backup-settings.tsx";
export { ExportDialog } from "./export-dialog.tsx";
export { ImportScreen } from "./import-screen.tsx";
export { RestoreBackup } from "./restore-backup.tsx";
export { ScheduledBackups } from "./scheduled-backups.tsx";
