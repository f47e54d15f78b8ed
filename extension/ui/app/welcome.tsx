import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import { Banner, Button, Icon, type IconName, Store, useStore } from "../kit/index.ts";
import { chooseSources, type Sources, SourceToggles } from "../settings/sources.tsx";
import { RestoreBackup } from "../transfer/index.tsx";

const PROMISES: [IconName, string][] = [
  ["lock", "Local"],
  ["shield", "Skipped"],
  ["trash", "Deleting"],
];

/** Outlives the screen, so that a look at the rules or an import does not reset the choices. */
const choices = new Store<Sources>({ pages: true, chats: true, history: true });

export function Welcome(): VNode {
  const sources = useStore(choices);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  function start(): void {
    setBusy(true);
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
          {PROMISES.map(([icon, name]) => (
            <li key={name}>
              <Icon name={icon} size={18} />
              <p>
                <strong>{t(`welcome${name}`)}</strong>
                {t(`welcome${name}Detail`)}{" "}
                {name === "Skipped" && <a href="#settings/rules">{t("welcomeRules")}</a>}
              </p>
            </li>
          ))}
        </ul>
      </div>
      <section class="welcome-choices stack">
        <h2>{t("welcomeChoose")}</h2>
        <div class="card">
          <SourceToggles
            sources={sources}
            onChange={(changes) => choices.set({ ...sources, ...changes })}
          />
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
          </div>
        </div>
      </section>
    </div>
  );
}
