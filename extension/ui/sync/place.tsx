// Choosing where the synced files go.

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { StartSync, SyncPlace, WebDav } from "../../generated/protocol.ts";
import { keepFolder } from "../../shared/folders.ts";
import { requestHost } from "../../shared/hosts.ts";
import { t } from "../../shared/i18n.ts";
import {
  Action,
  Field,
  preparePicker,
  releasePicker,
  Segmented,
  showPicker,
  TextInput,
} from "../kit/index.ts";

export interface PlaceChoice {
  kind: "folder" | "webdav";
  folder?: string;
  webdav: WebDav;
}

export function choiceOf(place?: SyncPlace): PlaceChoice {
  if (place && "webdav" in place) return { kind: "webdav", webdav: place.webdav };
  const kind = window.showDirectoryPicker ? "folder" : "webdav";
  return { kind, folder: place?.folder, webdav: { url: "", user: "", password: "" } };
}

export function isComplete({ kind, folder, webdav }: PlaceChoice): boolean {
  return Boolean(kind === "folder" ? folder : webdav.url.trim());
}

/** A folder's handle is stored under a random id, followed by its name. */
export function folderName(id: string): string {
  return id.slice(id.indexOf("/") + 1);
}

/** Must be called straight from a click, which the browser's permission prompt needs. */
export async function permitted({ kind, folder, webdav }: PlaceChoice): Promise<StartSync> {
  if (kind === "folder") return { folder };
  const address = URL.parse(webdav.url.trim());
  // The engine says what is wrong with any other.
  if (!address?.protocol.startsWith("http")) return { webdav };
  if (await requestHost(address)) return { webdav };
  throw new Error(t("syncNoPermission", address.hostname));
}

async function pickFolder(): Promise<string | undefined> {
  const folder = await showPicker();
  if (!folder) return undefined;
  const id = `${crypto.randomUUID()}/${folder.name}`;
  await keepFolder(id, folder);
  releasePicker();
  return id;
}

function Account({
  value,
  onChange,
}: {
  value: WebDav;
  onChange: (account: WebDav) => void;
}): VNode {
  const address = URL.parse(value.url.trim());
  const isOpen =
    address?.protocol === "http:" && !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(address.hostname);
  return (
    <>
      <Field label={t("syncAddress")} hint={t(isOpen ? "syncAddressOpen" : "syncAddressHint")}>
        <TextInput
          value={value.url}
          spellcheck={false}
          placeholder="https://cloud.example/remote.php/dav/files/me/Retrace"
          onInput={(url) => onChange({ ...value, url })}
        />
      </Field>
      <div class="sync-pair">
        <Field label={t("syncUser")}>
          <TextInput value={value.user} onInput={(user) => onChange({ ...value, user })} />
        </Field>
        <Field label={t("syncPassword")} hint={t("syncPasswordHint")}>
          <TextInput
            type="password"
            value={value.password}
            onInput={(password) => onChange({ ...value, password })}
          />
        </Field>
      </div>
    </>
  );
}

export function PlaceFields({
  value,
  onChange,
}: {
  value: PlaceChoice;
  onChange: (choice: PlaceChoice) => void;
}): VNode {
  useLayoutEffect(preparePicker, []);
  const kinds = (["folder", "webdav"] as const).map((kind) => ({
    value: kind,
    label: t(`syncPlace_${kind}`),
  }));
  const pick = async (): Promise<void> =>
    onChange({ ...value, folder: (await pickFolder()) ?? value.folder });
  return (
    <div class="stack">
      {window.showDirectoryPicker && (
        <div>
          <Segmented
            label={t("syncPlace")}
            value={value.kind}
            options={kinds}
            onChange={(kind) => onChange({ ...value, kind })}
          />
        </div>
      )}
      {value.kind === "webdav" ? (
        <Account value={value.webdav} onChange={(webdav) => onChange({ ...value, webdav })} />
      ) : (
        <>
          <div class="cluster">
            <Action icon="project" run={pick}>
              {t(value.folder ? "backupChangeFolder" : "backupChooseFolder")}
            </Action>
            <bdi class="truncate">{value.folder && folderName(value.folder)}</bdi>
          </div>
          <p class="muted small">{t("syncFolderHint")}</p>
        </>
      )}
    </div>
  );
}
