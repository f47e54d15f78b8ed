// Which of the first steps are done, from what the browser and the archive show.

import { useEffect, useState } from "preact/hooks";
import type { Settings } from "../../generated/protocol.ts";
import { isUnproven } from "../../shared/backup/state.ts";
import { useRequest } from "../hooks/index.ts";
import { useCommands } from "../settings/commands.ts";
import { useBackupState } from "../transfer/use-backup-state.ts";
import { type Marks, noteStep } from "./steps.ts";

const CHATS_LOOKED_AT = 50;

export type Step = "search" | "pin" | "shortcut" | "overlay" | "exports" | "backup";

function usePinned(): boolean {
  const [pinned, setPinned] = useState(false);
  useEffect(() => {
    const read = (): void =>
      void chrome.action.getUserSettings().then(({ isOnToolbar }) => setPinned(isOnToolbar));
    read();
    chrome.action.onUserSettingsChanged.addListener(read);
    return () => chrome.action.onUserSettingsChanged.removeListener(read);
  }, []);
  return pinned;
}

export function useProgress(settings: Settings, marks: Marks): Record<Step, boolean> {
  const backup = useBackupState();
  const latestChats = {
    filter: { kind: "conversation" as const },
    offset: 0,
    limit: CHATS_LOOKED_AT,
  };
  const chats = useRequest("timeline", marks.imported ? null : latestChats).value?.entries;
  const hasImported = chats?.some(({ item }) => item.imported);
  useEffect(() => {
    if (hasImported) void noteStep("imported");
  }, [hasImported]);
  const commands = useCommands();
  return {
    search: Boolean(marks.search),
    pin: usePinned(),
    shortcut: Boolean(marks.popup && commands?.popup),
    overlay: Boolean(marks.overlay),
    exports: Boolean(marks.imported) || Object.keys(marks).some((it) => it.startsWith("export:")),
    backup: Boolean(settings.backup.everyDays && backup.folder) && !isUnproven(backup),
  };
}
