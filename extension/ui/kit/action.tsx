// A button for work that takes a while, and a banner that asks for it.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { Button, type ButtonProps } from "./button.tsx";
import { Banner } from "./feedback.tsx";

/** Stays busy until its work is done, so a double click does it once. */
export function Action({ run, ...button }: ButtonProps & { run: () => Promise<unknown> }): VNode {
  const [busy, setBusy] = useState(false);
  function start(): Promise<unknown> {
    setBusy(true);
    return run().finally(() => setBusy(false));
  }
  return <Button {...button} busy={busy} onClick={start} />;
}
/** A step of set-up that is still to do. Its words are `name`, and that with `Title` and `Detail`. */
export function SetUpStep({ name, run }: { name: string; run: () => Promise<unknown> }): VNode {
  return (
    <Banner tone="warning">
      <div class="set-up-step">
        <strong>{t(`${name}Title`)}</strong>
        <p>{t(`${name}Detail`)}</p>
        <Action key={name} variant="primary" run={run}>
          {t(name)}
        </Action>
      </div>
    </Banner>
  );
}
