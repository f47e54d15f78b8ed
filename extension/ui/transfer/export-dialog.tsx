// Chooses a format, and downloads an export.

import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { ExportFormat, Filter, Hit, StartExport } from "../../generated/protocol.ts";
import { callEngine } from "../../shared/call-engine.ts";
import { t } from "../../shared/i18n.ts";
import { pullExport } from "../../shared/pull-export.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Checkbox,
  FormDialog,
  Progress,
  plural,
  Segmented,
  saveFile,
  toast,
} from "../kit/index.ts";

interface Download {
  /** From 0 to 1 while it runs. */
  progress: number | undefined;
  start: (what: StartExport) => Promise<void>;
}

/** Saves an export as a download. It is cancelled when the component goes away. */
export function useDownload(): Download {
  const [progress, setProgress] = useState<number>();
  const unmounted = useMemo(() => new AbortController(), []);
  useEffect(() => () => unmounted.abort(), []);

  async function download(what: StartExport): Promise<void> {
    const { value: started } = await callEngine("startExport", what);
    if (started.items === 0 && what.format !== "backup") throw new Error(t("exportEmpty"));
    // The browser moves blobs to disk when they grow large.
    const parts: Blob[] = [];
    for await (const chunk of pullExport(started, callEngine)) {
      if (unmounted.signal.aborted) return;
      parts.push(new Blob([chunk.bytes]));
      setProgress(chunk.progress);
    }
    const type = what.format === "markdown" ? "application/zip" : "application/json";
    saveFile(started.name, new Blob(parts, { type }));
    toast(plural("exportDone", started.items, started.name));
  }

  return {
    progress,
    start(what) {
      setProgress(0);
      return download(what).finally(() => setProgress(undefined));
    },
  };
}

interface ExportDialogProps {
  /** Exactly these items. Otherwise `hits`, or else all that `filter` admits. */
  ids?: number[];
  /** The hits on show. */
  hits?: Hit[];
  /** Present when the search has more hits than those. */
  query?: string;
  filter?: Filter;
  onClose: () => void;
}

function titleOf({ ids, hits, filter = {} }: ExportDialogProps): string {
  if (ids) return plural("exportItems", ids.length);
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  return t(hits ? "exportHits" : isFiltered ? "exportListed" : "exportEverything");
}

export function ExportDialog(props: ExportDialogProps): VNode {
  const { hits, query, filter = {}, onClose } = props;
  const [everyHit, setEveryHit] = useState(false);
  const given = props.ids ?? (everyHit ? undefined : hits?.map(({ id }) => id));
  // Never refreshed: the file holds the items that were counted.
  const asked = useRequest("previewForget", given ? null : { query, filter }, () => false);
  const ids = given ?? asked.value?.candidates.map(({ id }) => id);
  const [format, setFormat] = useState<ExportFormat>("markdown");
  const { progress, start } = useDownload();
  const options = (["markdown", "json"] as const).map((value) => ({
    value,
    label: t(`exportFormat_${value}`),
  }));
  return (
    <FormDialog
      title={titleOf(props)}
      submitLabel={t("exportSubmit")}
      disabled={!ids}
      onSubmit={() => start({ ids, format })}
      onClose={onClose}
    >
      <div>
        <Segmented<ExportFormat>
          label={t("exportFormat")}
          value={format}
          options={options}
          onChange={setFormat}
          disabled={progress !== undefined}
        />
      </div>
      <p class="muted">
        {t(`exportHint_${format}`)} {ids && !props.ids && plural("exportCount", ids.length)}
      </p>
      {query && (
        <Checkbox
          label={t("exportEveryHit")}
          hint={t("exportHitsHint")}
          checked={everyHit}
          onChange={setEveryHit}
        />
      )}
      {progress !== undefined && <Progress label={t("exportSubmit")} value={progress} />}
    </FormDialog>
  );
}
