// Settings → Sync.

import type { VNode } from "preact";
import type { SyncDevice } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest, useSyncStatus } from "../hooks/index.ts";
import {
  Badge,
  Button,
  DAY_MS,
  Dialog,
  FormDialog,
  formatDateTime,
  present,
  SettingRow,
  SettingsSection,
} from "../kit/index.ts";
import { folderName } from "./place.tsx";
import { RecoveryKey } from "./recovery-key.tsx";
import { PlaceDialog, SetUp } from "./set-up.tsx";
import { FolderStep, LastSync } from "./status.tsx";

function KeyDialog({ onClose }: { onClose: () => void }): VNode {
  const { value } = useRequest("recoveryKey", {});
  return (
    <Dialog title={t("syncKey")} onClose={onClose}>
      <p class="muted">{t("syncKeyHint")}</p>
      <RecoveryKey text={value?.key ?? ""} />
    </Dialog>
  );
}

function StopDialog({ onClose }: { onClose: () => void }): VNode {
  return (
    <FormDialog
      title={t("syncStopAsk")}
      submitLabel={t("syncStop")}
      onSubmit={() => request("stopSync", {})}
      onClose={onClose}
    >
      <p>{t("syncStopEffect")}</p>
    </FormDialog>
  );
}

function Device({ name, sentAt, isThisOne }: SyncDevice): VNode {
  const isAhead = sentAt > Date.now() + DAY_MS;
  const hint = t(isAhead ? "syncDeviceAhead" : "syncDeviceSent", formatDateTime(sentAt));
  return (
    <SettingRow label={name || t("syncDeviceUnnamed")} hint={hint}>
      {isThisOne && <Badge>{t("syncThisDevice")}</Badge>}
    </SettingRow>
  );
}

export function SyncSettings(): VNode | null {
  const status = useSyncStatus();
  if (!status) return status === null ? <SetUp /> : null;
  const { place } = status;
  const devices = status.devices.toSorted(
    (one, other) => +other.isThisOne - +one.isThisOne || other.sentAt - one.sentAt,
  );
  const where = "folder" in place ? folderName(place.folder) : place.webdav.url;
  return (
    <>
      <div class="stack">
        <SettingsSection title={t("syncTitle")} description={t("syncSent")}>
          <LastSync status={status} />
          <SettingRow
            label={t(`syncPlace_${Object.keys(place)[0]}`)}
            hint={<bdi class="sync-where">{where}</bdi>}
          >
            <Button
              onClick={() => present((close) => <PlaceDialog current={place} onClose={close} />)}
            >
              {t("syncChange")}
            </Button>
          </SettingRow>
          <SettingRow label={t("syncKey")} hint={t("syncKeyUse")}>
            <Button icon="lock" onClick={() => present((close) => <KeyDialog onClose={close} />)}>
              {t("syncKeyShow")}
            </Button>
          </SettingRow>
          <SettingRow label={t("syncStopTitle")} hint={t("syncStopEffect")}>
            <Button onClick={() => present((close) => <StopDialog onClose={close} />)}>
              {t("syncStopMenu")}
            </Button>
          </SettingRow>
        </SettingsSection>
        <FolderStep status={status} />
      </div>
      <SettingsSection title={t("syncDevices")}>
        {devices.map((device) => (
          <Device key={`${device.name} ${device.sentAt}`} {...device} />
        ))}
      </SettingsSection>
    </>
  );
}
