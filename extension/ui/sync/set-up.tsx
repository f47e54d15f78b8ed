// Turning sync on: with a new archive, or by joining one.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SyncPlace } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, request } from "../../shared/messages.ts";
import { useRequest, useSyncStatus } from "../hooks/index.ts";
import {
  Banner,
  Button,
  Field,
  FormDialog,
  present,
  Segmented,
  SettingsSection,
  TextInput,
} from "../kit/index.ts";
import { choiceOf, isComplete, PlaceFields, permitted } from "./place.tsx";
import { RecoveryKey } from "./recovery-key.tsx";
import { FolderStep, LastSync } from "./status.tsx";

interface KeyFieldProps {
  label: string;
  hint?: string;
  value: string;
  onInput: (key: string) => void;
}

function KeyField({ label, hint, ...input }: KeyFieldProps): VNode {
  return (
    <Field label={label} hint={hint}>
      <TextInput {...input} spellcheck={false} placeholder="AGE-SECRET-KEY-PQ-1…" />
    </Field>
  );
}

export function SetUp(): VNode {
  const [isJoining, setJoining] = useState(false);
  const [place, setPlace] = useState(choiceOf);
  const [typed, setTyped] = useState("");
  const [device, setDevice] = useState("");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const offered = useRequest("newRecoveryKey", {}, () => false).value?.key;
  const former = useRequest("recoveryKey", {}).value?.key;
  const modes = [false, true].map((value) => ({
    value,
    label: t(value ? "syncModeJoin" : "syncModeNew"),
  }));

  function chooseMode(joins: boolean): void {
    setJoining(joins);
    setTyped(joins ? (former ?? "") : "");
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      const isTypedBack = offered && typed.replace(/\s/g, "").toUpperCase().endsWith(offered);
      if (!isJoining && !isTypedBack) throw new Error(t("syncKeyDiffers"));
      const where = await permitted(place);
      await request("startSync", {
        ...where,
        device,
        key: isJoining ? typed : offered,
        create: !isJoining,
      });
    } catch (failure) {
      setError(codedError(failure).message);
      setBusy(false);
    }
  }

  return (
    <form class="stack" onSubmit={submit} onInput={() => setError(undefined)}>
      <SettingsSection title={t("syncTitle")} description={t("syncHint")}>
        <div>
          <Segmented
            label={t("syncMode")}
            value={isJoining}
            options={modes}
            onChange={chooseMode}
          />
        </div>
        <div class="stack">
          <h3>{t("syncPlace")}</h3>
          <PlaceFields value={place} onChange={setPlace} />
        </div>
        <div class="stack">
          <h3>{t("syncKey")}</h3>
          {!isJoining && <p class="muted small">{t("syncKeyHint")}</p>}
          {!isJoining && former && <p class="muted small">{t("syncKeyReplaces")}</p>}
          {!isJoining && <RecoveryKey text={offered ?? ""} />}
          <KeyField
            label={t(isJoining ? "syncKeyEnter" : "syncKeyAgain")}
            value={typed}
            onInput={setTyped}
          />
        </div>
        <Field label={t("syncDevice")} hint={t("syncDeviceHint")}>
          <TextInput value={device} onInput={setDevice} />
        </Field>
      </SettingsSection>
      {error && <Banner tone="danger">{error}</Banner>}
      <div>
        <Button
          type="submit"
          variant="primary"
          busy={busy}
          disabled={!isComplete(place) || !typed.trim()}
        >
          {t(isJoining ? "syncJoin" : "syncStart")}
        </Button>
      </div>
      <p class="muted small">{t("syncSent")}</p>
    </form>
  );
}

/** With `current`, it moves this device's sync or changes its password. Otherwise it joins. */
export function PlaceDialog({
  current,
  onClose,
}: {
  current?: SyncPlace;
  onClose: () => void;
}): VNode {
  const [place, setPlace] = useState(() => choiceOf(current));
  const [key, setKey] = useState("");
  const start = async (): Promise<unknown> =>
    request("startSync", { ...(await permitted(place)), key: current ? undefined : key });
  return (
    <FormDialog
      title={t(current ? "syncChangeTitle" : "syncJoinTitle")}
      submitLabel={t(current ? "syncChangeSubmit" : "syncJoin")}
      disabled={!isComplete(place) || !(current || key.trim())}
      onSubmit={start}
      onClose={onClose}
    >
      <PlaceFields value={place} onChange={setPlace} />
      {!current && (
        <KeyField label={t("syncKeyEnter")} hint={t("syncJoinHint")} value={key} onInput={setKey} />
      )}
    </FormDialog>
  );
}

/** For the first-run screen. */
export function JoinSync(): VNode {
  const status = useSyncStatus();
  if (status) {
    return (
      <div class="stack sync-joined">
        <LastSync status={status} />
        <FolderStep status={status} />
      </div>
    );
  }
  return (
    <Button small icon="layers" onClick={() => present((close) => <PlaceDialog onClose={close} />)}>
      {t("syncJoinTitle")}
    </Button>
  );
}
