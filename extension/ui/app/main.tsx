// The entry of `app.html`, the full tab.

import type { VNode } from "preact";
import type { Settings } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useSettings } from "../hooks/index.ts";
import { Icon, mount } from "../kit/index.ts";
import { RulesSettings } from "../privacy/index.tsx";
import { ScheduledBackups } from "../transfer/index.tsx";
import { useRoute } from "./use-route.ts";
import { Welcome } from "./welcome.tsx";
import { Import, Page, Workspace } from "./workspace.tsx";
import "./app.css";

/** Before the first-run choices, only importing, the site rules and backups are open. */
function FirstRun({ settings }: { settings: Settings }): VNode {
  const [{ screen, argument }] = useRoute();
  const rules = screen === "settings" && argument === "rules";
  const backups = screen === "settings" && argument === "backup";
  return (
    <main class="surface">
      {screen === "import" || rules || backups ? (
        <Page>
          <a class="button back-to-set-up" data-variant="ghost" href="#welcome">
            <Icon name="back" />
            {t("welcomeBack")}
          </a>
          {rules && <RulesSettings />}
          {backups && <ScheduledBackups settings={settings} />}
          {screen === "import" && <Import />}
        </Page>
      ) : (
        <Welcome />
      )}
    </main>
  );
}

function App(): VNode | null {
  const settings = useSettings();
  if (!settings) return null;
  return settings.onboarded ? <Workspace settings={settings} /> : <FirstRun settings={settings} />;
}

mount(<App />);
