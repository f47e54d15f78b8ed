// Settings → Storage: the space used, forgetting a site or a time, and erasing everything.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Filter } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Button,
  DAY_MS,
  Field,
  FormDialog,
  formatBytes,
  MenuButton,
  present,
  SettingRow,
  SettingsSection,
  TextInput,
} from "../kit/index.ts";
import { EraseDialog } from "./erase-dialog.tsx";
import { ForgetDialog } from "./forget-dialog.tsx";

const KINDS = ["pages", "conversations", "loci", "visits"] as const;
const RECENT_MS = { hour: DAY_MS / 24, day: DAY_MS, week: 7 * DAY_MS };

function review(filter: Filter): void {
  present((close) => <ForgetDialog allReading filter={filter} onClose={close} />);
}

function Figures({ figures }: { figures: Record<string, string | undefined> }): VNode {
  return (
    <dl class="usage">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt class="muted small">{t(`privacyUsage_${name}`)}</dt>
          <dd>{figure ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

function SpaceUsed(): VNode {
  const { value: usage } = useRequest("usage", {}, () => true);
  const [total, setTotal] = useState<number>();
  useEffect(() => void navigator.storage.estimate().then((all) => setTotal(all.usage)), [usage]);
  const sizes = usage &&
    total !== undefined && {
      total,
      text: Math.max(0, total - usage.indexBytes - usage.vectorBytes),
      index: usage.indexBytes,
      vectors: usage.vectorBytes,
    };
  const parts = (["total", "text", "index", "vectors"] as const).map((part) => [
    part,
    sizes ? formatBytes(sizes[part]) : undefined,
  ]);
  const counts = KINDS.map((kind) => [kind, usage?.[kind].toLocaleString()]);
  return (
    <SettingsSection title={t("privacySpace")} description={t("privacySpaceHint")}>
      <Figures figures={Object.fromEntries(parts)} />
      <Figures figures={Object.fromEntries(counts)} />
    </SettingsSection>
  );
}

function ForgetSite(): VNode {
  const [typed, setTyped] = useState("");
  const address = typed.includes("://") ? typed : `https://${typed.trim()}`;
  const site = URL.parse(address)?.hostname;
  const submit = (event: Event): void => {
    event.preventDefault();
    if (site) review({ site });
  };
  return (
    <form class="inline-form" onSubmit={submit}>
      <Field label={t("privacyForgetSite")} hint={t("privacyForgetSiteHint")}>
        <TextInput value={typed} placeholder="example.com" onInput={setTyped} />
      </Field>
      <Button type="submit" disabled={!site}>
        {t("privacyReview")}
      </Button>
    </form>
  );
}

/** The start of a day on the user's calendar, `later` days after a date field's value. */
function midnight(date: string, later = 0): number {
  const day = new Date(`${date}T00:00`);
  return day.setDate(day.getDate() + later);
}

function DatesDialog({ onClose }: { onClose: () => void }): VNode {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const filter = { after: midnight(from), before: midnight(to, 1) };
  return (
    <FormDialog
      title={t("privacyForgetTime")}
      submitLabel={t("privacyReview")}
      disabled={!(filter.after < filter.before)}
      onSubmit={async () => review(filter)}
      onClose={onClose}
    >
      <Field label={t("privacyFrom")}>
        <TextInput type="date" value={from} onInput={setFrom} />
      </Field>
      <Field label={t("privacyTo")}>
        <TextInput type="date" value={to} min={from} onInput={setTo} />
      </Field>
    </FormDialog>
  );
}

function ForgetTime(): VNode {
  const recent = Object.entries(RECENT_MS).map(([name, length]) => ({
    label: t(`privacyLast_${name}`),
    run: () => review({ after: Date.now() - length }),
  }));
  const between = {
    label: t("privacyBetween"),
    run: () => present((close) => <DatesDialog onClose={close} />),
  };
  const label = t("privacyChooseRange");
  return (
    <SettingRow label={t("privacyForgetTime")} hint={t("privacyForgetTimeHint")}>
      <MenuButton variant="default" label={label} entries={[...recent, between]}>
        {label}
      </MenuButton>
    </SettingRow>
  );
}

export function StorageSettings(): VNode {
  return (
    <>
      <SpaceUsed />
      <SettingsSection title={t("privacyForget")} description={t("privacyForgetHint")}>
        <ForgetSite />
        <ForgetTime />
        <SettingRow label={t("privacyEraseAll")} hint={t("privacyEraseAllHint")}>
          <Button
            variant="danger"
            onClick={() => present((close) => <EraseDialog onClose={close} />)}
          >
            {t("privacyEraseAllMenu")}
          </Button>
        </SettingRow>
      </SettingsSection>
    </>
  );
}
