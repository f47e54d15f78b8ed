// Shows the recovery key, to be saved.

import type { VNode } from "preact";
import { t } from "../../shared/i18n.ts";
import { Button, saveFile, toast } from "../kit/index.ts";

export function RecoveryKey({ text }: { text: string }): VNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(() => void toast(t("syncKeyCopied")));
  // The form that `age` takes as an identity file.
  const file = `# ${t("syncKeyFileNote")}\n${text}\n`;
  const save = (): void =>
    saveFile("retrace-recovery-key.txt", new Blob([file], { type: "text/plain" }));
  return (
    <div class="stack">
      <code class="recovery-key">{text}</code>
      <div class="cluster">
        <Button small icon="download" onClick={save}>
          {t("syncKeySave")}
        </Button>
        <Button small icon="copy" onClick={copy}>
          {t("syncKeyCopy")}
        </Button>
      </div>
    </div>
  );
}
