// The chat sites that need a permission of their own, and the hosts of the person's Open WebUI.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { CHAT_SITES, type ChatSite, type Settings } from "../../generated/protocol.ts";
import { patternsOf } from "../../shared/chat-sites.ts";
import { originsOf } from "../../shared/hosts.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, RequestError } from "../../shared/messages.ts";
import { ALL_SITES } from "../../shared/settings.ts";
import { configure } from "../hooks/index.ts";
import { Button, Field, IconButton, SettingsSection, TextInput } from "../kit/index.ts";
import "./chat-sites.css";

const OPTIONAL = CHAT_SITES.filter(({ isOptional, hosts }) => isOptional && hosts.length > 0);

interface Granted {
  everywhere: boolean;
  sites: boolean[];
}

function useGranted(): Granted | undefined {
  const [granted, setGranted] = useState<Granted>();
  useEffect(() => {
    const { permissions } = chrome;
    const has = (site: ChatSite): Promise<boolean> =>
      permissions.contains({ origins: patternsOf([site]) });
    const read = async (): Promise<void> => {
      const sites = await Promise.all(OPTIONAL.map(has));
      setGranted({ everywhere: await permissions.contains(ALL_SITES), sites });
    };
    const changes = [permissions.onAdded, permissions.onRemoved];
    for (const change of changes) change.addListener(read);
    void read();
    return () => {
      for (const change of changes) change.removeListener(read);
    };
  }, []);
  return granted;
}

function SiteChoices({ everywhere, sites }: Granted): VNode {
  // The box follows the browser's answer, not the click.
  const turn = (event: Event, site: ChatSite, on: boolean): void => {
    event.preventDefault();
    void chrome.permissions[on ? "request" : "remove"]({ origins: patternsOf([site]) });
  };
  return (
    <fieldset class="chat-sites" aria-label={t("settingsChatSites")} disabled={everywhere}>
      {OPTIONAL.map((site, at) => (
        <label key={site.name} class="checkbox">
          <input
            type="checkbox"
            checked={sites[at]}
            onClick={(event) => turn(event, site, !sites[at])}
          />
          {site.assistant}
        </label>
      ))}
    </fieldset>
  );
}

/** People leave the scheme out. A name with a port, or with no dot, is seldom behind TLS. */
function addressIn(typed: string): URL {
  const scheme = /^[^./]+(\/|$)|:\d+(\/|$)/.test(typed) ? "http://" : "https://";
  const address = URL.parse(typed.includes("://") ? typed : scheme + typed);
  const isListed = CHAT_SITES.some(({ hosts }) => hosts.includes(address?.hostname ?? ""));
  if (!address || isListed || !/^https?:\/\/[\w.:[\]-]+$/.test(address.origin)) {
    throw new RequestError("bad_request", t("settingsOpenWebUiBad"));
  }
  return address;
}

function OpenWebUi({ origins }: { origins: string[] }): VNode {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string>();
  const without = (origin: string): string[] => origins.filter((other) => other !== origin);

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    try {
      const address = addressIn(typed.trim());
      if (!(await chrome.permissions.request({ origins: originsOf(address) }))) {
        throw new RequestError("forbidden", t("settingsOpenWebUiRefused"));
      }
      await configure({ openWebUi: [...without(address.origin), address.origin] });
      setTyped("");
      setError(undefined);
    } catch (failure) {
      setError(codedError(failure).message);
    }
  }

  return (
    <>
      <form class="inline-form" onSubmit={add}>
        <Field label={t("settingsOpenWebUi")} hint={t("settingsOpenWebUiHint")} error={error}>
          <TextInput value={typed} placeholder="http://localhost:3000" onInput={setTyped} />
        </Field>
        <Button type="submit" disabled={typed.trim() === ""}>
          {t("settingsOpenWebUiAdd")}
        </Button>
      </form>
      {origins.length > 0 && (
        <ul class="rule-list">
          {origins.map((origin) => (
            <li key={origin}>
              <code class="grow truncate">{origin}</code>
              <IconButton
                icon="trash"
                label={t("settingsOpenWebUiRemove", origin)}
                onClick={() => configure({ openWebUi: without(origin) })}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function ChatSiteSettings({ settings }: { settings: Settings }): VNode | null {
  const granted = useGranted();
  if (!settings.chats || !granted) return null;
  const hint = t(granted.everywhere ? "settingsChatSitesAll" : "settingsChatSitesHint");
  return (
    <SettingsSection title={t("settingsChatSites")} description={hint}>
      <SiteChoices {...granted} />
      <OpenWebUi origins={settings.openWebUi} />
    </SettingsSection>
  );
}
