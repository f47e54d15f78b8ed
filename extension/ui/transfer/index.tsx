import type { VNode } from "preact";
import type { Filter } from "../../generated/protocol.ts";

export const ImportScreen = (): VNode | null => null;
export const ExportDialog = (_: {
  ids?: number[];
  query?: string;
  filter?: Filter;
  onClose: () => void;
}): VNode | null => null;
export const BackupSettings = (): VNode | null => null;
export const BackupBanner = (): VNode | null => null;
export const RestoreBackup = (): VNode | null => null;
