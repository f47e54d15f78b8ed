// A button for work that takes a while.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, type ButtonProps } from "./button.tsx";

/** Stays busy until its work is done, so a double click does it once. */
export function Action({ run, ...button }: ButtonProps & { run: () => Promise<unknown> }): VNode {
  const [busy, setBusy] = useState(false);
  function start(): Promise<unknown> {
    setBusy(true);
    return run().finally(() => setBusy(false));
  }
  return <Button {...button} busy={busy} onClick={start} />;
}
