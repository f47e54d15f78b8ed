// The Import screen: where files are dropped, and how to get each kind.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FileReport } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Icon, plural, SettingsSection, useObservable } from "../kit/index.ts";
import { importBrowserBookmarks } from "./browser-bookmarks.ts";
import { FileButton } from "./file-button.tsx";
import { FileList } from "./file-report.tsx";
import { cancelImport, isActive, startImport, useImportReport } from "./imports.ts";
import { pdfsToRead } from "./pdf-files.ts";

/** Where each chat site takes the request for an export. */
export const EXPORT_PAGES: Record<string, string> = {
  chatgpt: "https://chatgpt.com/#settings/DataControls",
  claude: "https://claude.ai/settings/data-privacy-controls",
  gemini: "https://takeout.google.com/",
};

/** Each source's steps, and the page where they start. */
const GUIDES: [name: string, start?: string][] = [
  ...Object.entries(EXPORT_PAGES),
  ["otherChats"],
  ["agents"],
  ["readLater"],
  ["savedFiles"],
  ["chromeHistory", "https://takeout.google.com/"],
  ["safariHistory"],
  ["bookmarks"],
  ["backup"],
];

/** Files may be dropped anywhere in the window. Says whether some are being held over it. */
function useDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || event.relatedTarget !== null);
      if (event.type === "drop") void startImport([...event.dataTransfer.files]);
    };
    const unmounted = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: unmounted.signal });
    }
    return () => unmounted.abort();
  }, []);
  return over;
}

function Report({ files }: { files: FileReport[] }): VNode {
  const running = files.some(isActive);
  return (
    <section class="stack">
      <div class="import-heading cluster">
        <div class="grow" role="status">
          <h2>{t(running ? "importRunning" : "importReport")}</h2>
          {running && <p class="muted">{t("importRunningHint")}</p>}
        </div>
        {running && <Button onClick={cancelImport}>{t("uiCancel")}</Button>}
      </div>
      <FileList files={files} />
    </section>
  );
}

function Guides(): VNode {
  return (
    <SettingsSection title={t("importGuides")}>
      {GUIDES.map(([name, start]) => (
        <details key={name} class="import-guide">
          <summary>
            <span class="grow field-label">{t(`importGuide_${name}`)}</span>
            <Icon name="chevronDown" />
          </summary>
          <ol>
            {t(`importSteps_${name}`)
              .split("\n")
              .map((step) => (
                <li key={step}>{step}</li>
              ))}
          </ol>
          {start && (
            <a href={start} target="_blank" rel="noreferrer">
              {t("importOpenSite", new URL(start).host)}
            </a>
          )}
        </details>
      ))}
    </SettingsSection>
  );
}

export function ImportScreen(): VNode {
  const files = useImportReport();
  const over = useDrop();
  const pdfs = useObservable(pdfsToRead);
  return (
    <>
      <div class="drop-zone" data-over={over || undefined}>
        <span class="empty-icon">
          <Icon name="download" size={20} />
        </span>
        <p class="empty-title">{t("importDrop")}</p>
        <p class="muted">{t("importDropHint")}</p>
        <div class="cluster">
          {/* Offered once the engine is up, so that it counts a file as pending from the first. */}
          {files ? (
            <FileButton
              multiple
              variant="primary"
              label={t("importChoose")}
              onChoose={startImport}
            />
          ) : (
            <Button busy variant="primary">
              {t("importChoose")}
            </Button>
          )}
          <Button disabled={!files} onClick={importBrowserBookmarks}>
            {t("importBookmarks")}
          </Button>
        </div>
        <p class="muted small" role="status">
          {pdfs > 0 ? plural("importReadingPdfs", pdfs) : t("importPrivate")}
        </p>
      </div>
      {files?.length ? <Report files={files} /> : null}
      <Guides />
    </>
  );
}
