// The progress and outcome of each imported file.

import type { VNode } from "preact";
import type { FileReport, ImportStage, UnreadFiles } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Badge, formatBytes, Progress, plural, type Tone } from "../kit/index.ts";
import { FileQuestion } from "./file-question.tsx";
import { isActive } from "./imports.ts";
import { LeftOutOffer } from "./left-out.tsx";

const COUNTS = [
  "added",
  "updated",
  "unchanged",
  "questions",
  "forgotten",
  "excluded",
  "others",
] as const;
const TONES: Partial<Record<ImportStage, Tone>> = {
  checking: "info",
  importing: "info",
  done: "success",
  interrupted: "warning",
  failed: "danger",
};

function counts(file: FileReport): string {
  const present = COUNTS.filter((name) => file[name] > 0);
  if (present.length === 0 && file.stage === "done") return t("importNothing");
  const message = (name: string): string =>
    name === "excluded" ? "importExcluded" : `importCount_${name}`;
  return present.map((name) => t(message(name), file[name].toLocaleString())).join(" · ");
}

function Skipped({ file }: { file: FileReport }): VNode {
  const unnamed = file.skipped - file.named.length;
  return (
    <details class="import-skipped" open={file.skipped <= 5}>
      <summary>{plural("importSkipped", file.skipped)}</summary>
      <ul>
        {file.named.map(({ name, reason }, index) => (
          <li key={index}>
            <bdi>{name}</bdi>: <span class="muted">{reason}</span>
          </li>
        ))}
        {unnamed > 0 && <li class="muted">{t("importMore", unnamed.toLocaleString())}</li>}
      </ul>
    </details>
  );
}

function UnreadGroup({ group }: { group: UnreadFiles }): VNode {
  const { reason, count, names } = group;
  const unnamed = count - names.length;
  return (
    <details class="import-unread" open={count <= 10}>
      <summary>
        {reason} <span class="muted">{plural("importFileCount", count)}</span>
      </summary>
      <ul>
        {names.map((name, index) => (
          <li key={index}>
            <bdi>{name}</bdi>
          </li>
        ))}
        {unnamed > 0 && <li>{t("importMore", unnamed.toLocaleString())}</li>}
      </ul>
    </details>
  );
}

function Unread({ groups }: { groups: UnreadFiles[] }): VNode {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      <p>{plural("importUnread", total)}</p>
      {groups.map((group) => (
        <UnreadGroup key={group.reason} group={group} />
      ))}
    </>
  );
}

function FileRow({ file, index }: { file: FileReport; index: number }): VNode {
  const { name, stage, problem } = file;
  const formats = file.formats.map((format) => t(`importFormat_${format}`));
  // The engine has only a PDF's text, and so not its size.
  const size = /\.pdf$/i.test(name) ? [] : [formatBytes(file.size)];
  return (
    <li class="import-file" data-stage={stage}>
      <div class="import-file-head">
        <bdi class="truncate field-label" title={name}>
          {name}
        </bdi>
        <span class="muted small grow truncate">{[...formats, ...size].join(" · ")}</span>
        <Badge tone={TONES[stage]}>{t(`importStage_${stage}`)}</Badge>
      </div>
      {isActive(file) && stage !== "waiting" && (
        <Progress label={name} value={stage === "importing" ? file.progress : undefined} />
      )}
      {counts(file) && <p class="import-counts">{counts(file)}</p>}
      {problem && (
        <p class="import-problem" role="alert">
          {problem.message}
        </p>
      )}
      {file.remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
      <FileQuestion file={file} />
      {stage === "interrupted" && <p class="muted">{t("importResume")}</p>}
      {file.skipped > 0 && <Skipped file={file} />}
      {file.unread.length > 0 && !isActive(file) && <Unread groups={file.unread} />}
      {file.trashed > 0 && <p>{plural("restoreTrashed", file.trashed)}</p>}
      {file.formats.includes("backup") && !isActive(file) && (
        <LeftOutOffer file={file} index={index} />
      )}
    </li>
  );
}

export function FileList({ files }: { files: FileReport[] }): VNode {
  return (
    <ul class="card import-files" aria-label={t("importReport")}>
      {files.map((file, index) => (
        <FileRow key={index} file={file} index={index} />
      ))}
    </ul>
  );
}
