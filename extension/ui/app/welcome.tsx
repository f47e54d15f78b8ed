// The first-run screen, where the sources are chosen.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { Banner, Button, Icon, type IconName, Observable, useObservable } from "../kit/index.ts";
import { chooseSources, type Sources, SourceToggles } from "../settings/sources.tsx";
import { JoinSync } from "../sync/index.ts";
import { RestoreBackup } from "../transfer/index.tsx";

const PROMISES: { icon: IconName; name: string; link?: { href: string; label: string } }[] = [
  { icon: "lock", name: "Local" },
  { icon: "shield", name: "Skipped", link: { href: "#settings/rules", label: "welcomeRules" } },
  { icon: "trash", name: "Deleting" },
  { icon: "storage", name: "Backups", link: { href: "#settings/backup", label: "backupSetUp" } },
];

/** Outlives the screen, so that a look at the rules or an import does not reset the choices. */
const choices = new Observable<Sources>({ pages: true, chats: true, history: true });

/** They outlive the tab too, since checking backups closes it. */
const CHOICES_KEY = "firstRunSources";
void chrome.storage.session.get<{ [CHOICES_KEY]?: Sources }>(CHOICES_KEY).then((stored) => {
  if (stored[CHOICES_KEY]) choices.set(stored[CHOICES_KEY]);
});

function choose(changes: Partial<Sources>): void {
  choices.set({ ...choices.value, ...changes });
  void chrome.storage.session.set({ [CHOICES_KEY]: choices.value });
}

export function Welcome(): VNode {
  const sources = useObservable(choices);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  function start(): void {
    setBusy(true);
    // Once the choices are made, this address is "Get started".
    location.replace("#welcome");
    chooseSources(sources).catch((failure) => {
      setError(codedError(failure).message);
      setBusy(false);
    });
  }

  return (
    <div class="welcome">
      <div class="welcome-intro">
        <img src="icons/128.png" alt="" width={52} height={52} />
        <h1>{t("welcomeTitle")}</h1>
        <p class="welcome-lead">{t("welcomeLead")}</p>
        <ul>
          {PROMISES.map(({ icon, name, link }) => (
            <li key={name}>
              <Icon name={icon} size={18} />
              <p>
                <strong>{t(`welcome${name}`)}</strong>
                {t(`welcome${name}Detail`)} {link && <a href={link.href}>{t(link.label)}</a>}
              </p>
            </li>
          ))}
        </ul>
      </div>
      <section class="welcome-choices stack">
        <h2>{t("welcomeChoose")}</h2>
        <div class="card">
          <SourceToggles sources={sources} onChange={choose} />
        </div>
        {error && <Banner tone="danger">{error}</Banner>}
        <Button class="welcome-start" variant="primary" busy={busy} onClick={start}>
          {t("welcomeStart")}
        </Button>
        <p class="muted small">{t("welcomeNothingYet")}</p>
        <div class="welcome-past stack">
          <p class="muted">{t("welcomePast")}</p>
          <div class="cluster">
            <a class="button" data-small href="#import">
              <Icon name="download" size={14} />
              {t("browseImport")}
            </a>
            <RestoreBackup />
            <JoinSync />
          </div>
        </div>
      </section>
    </div>
  );
}
