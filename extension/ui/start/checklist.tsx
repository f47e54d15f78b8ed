// The first steps, each with the way to take it. Nothing here is ticked by hand.

import type { ComponentChildren, VNode } from "preact";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Icon } from "../kit/index.ts";
import { openBrowserShortcuts, useCommands } from "../settings/commands.ts";
import { spell } from "../settings/overlay-key.tsx";
import { EXPORT_PAGES } from "../transfer/import-screen.tsx";
import { type Marks, noteStep } from "./steps.ts";
import type { Step } from "./use-progress.ts";

interface ChecklistProps {
  done: Record<Step, boolean>;
  marks: Marks;
  settings: Settings;
}

function Link(props: { href: string; children: ComponentChildren }): VNode {
  return (
    <a class="button" data-small href={props.href}>
      {props.children}
    </a>
  );
}

function ExportLinks({ marks }: { marks: Marks }): VNode {
  return (
    <>
      {Object.entries(EXPORT_PAGES).map(([site, href]) => {
        const note = (): Promise<void> => noteStep(`export:${site}`);
        return (
          <a
            key={site}
            class="button"
            data-small
            href={href}
            target="_blank"
            rel="noreferrer"
            onClick={note}
            onAuxClick={(event) => event.button === 1 && note()}
          >
            <Icon name={marks[`export:${site}`] ? "check" : "external"} size={14} />
            {t(`importGuide_${site}`)}
          </a>
        );
      })}
      <Link href="#import">{t("appImport")}</Link>
    </>
  );
}

export function Checklist({ done, marks, settings: { overlayKey } }: ChecklistProps): VNode {
  const popupKey = useCommands()?.popup;
  const ways: Record<Step, ComponentChildren> = {
    search: null,
    pin: null,
    shortcut: popupKey ? (
      <kbd>{popupKey}</kbd>
    ) : (
      <Button small icon="external" onClick={openBrowserShortcuts}>
        {t("startChooseKey")}
      </Button>
    ),
    overlay: overlayKey ? (
      <kbd>{spell(overlayKey)}</kbd>
    ) : (
      <Link href="#settings/shortcuts">{t("startChooseKey")}</Link>
    ),
    exports: <ExportLinks marks={marks} />,
    backup: !done.backup && <Link href="#settings/backup">{t("backupSetUp")}</Link>,
  };
  return (
    <ol class="checklist card">
      {(Object.keys(ways) as Step[]).map((step) => (
        <li key={step} data-step={step}>
          <span
            class="tick"
            role="img"
            data-done={done[step] || undefined}
            aria-label={t(done[step] ? "startDone" : "startToDo")}
          >
            {done[step] && <Icon name="check" size={12} />}
          </span>
          <div class="setting-row">
            <div class="grow">
              <div class="field-label">{t(`startStep_${step}`)}</div>
              <div class="field-hint">{t(`startStepHint_${step}`)}</div>
            </div>
            {ways[step] && <div class="cluster">{ways[step]}</div>}
          </div>
        </li>
      ))}
    </ol>
  );
}
