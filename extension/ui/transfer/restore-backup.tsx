// Restoring a backup from the first-run screen.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { FileReport } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Dialog, Progress } from "../kit/index.ts";
import { FileButton } from "./file-button.tsx";
import { FileList } from "./file-report.tsx";
import { cancelImport, isActive, startImport, useImportReport } from "./imports.ts";

/** A backup's site rules come into force when it has been checked. */
function isUnchecked({ stage }: FileReport): boolean {
  return stage === "waiting" || stage === "checking";
}

/**
 * Its dialog covers the first-run screen until the backup's site rules are in force, so that the
 * history cannot be copied in ahead of them.
 */
export function RestoreBackup({ small = true }: { small?: boolean }): VNode {
  const files = useImportReport() ?? [];
  const [step, setStep] = useState<"closed" | "starting" | "started">("closed");
  const begunElsewhere = files.some((file) => isUnchecked(file) && file.formats.includes("backup"));
  const checking = step === "starting" || files.some(isUnchecked);

  async function restore(chosen: File[]): Promise<void> {
    setStep("starting");
    await startImport(chosen).then(
      () => setStep("started"),
      (error) => {
        setStep("closed");
        throw error;
      },
    );
  }

  function close(): void {
    if (checking) void cancelImport();
    setStep("closed");
  }

  const action = checking ? "uiCancel" : files.some(isActive) ? "importGoOn" : "uiClose";
  return (
    <>
      <FileButton small={small} icon="refresh" label={t("importRestore")} onChoose={restore} />
      {(step !== "closed" || begunElsewhere) && (
        <Dialog
          title={t("importRestore")}
          onClose={close}
          actions={<Button onClick={close}>{t(action)}</Button>}
        >
          {step === "starting" ? (
            <Progress label={t("importRestore")} />
          ) : (
            <FileList files={files} />
          )}
        </Dialog>
      )}
    </>
  );
}
