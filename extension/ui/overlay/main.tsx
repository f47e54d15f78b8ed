// The search overlay: in a frame on the chat sites, or as a tab of its own.

import { render } from "preact";
import { readSettings, watchSettings } from "../../shared/settings.ts";
import { mount } from "../kit/index.ts";
import { noteStep } from "../start/steps.ts";
import { EarlyKeys } from "./early-keys.ts";
import { meetHost } from "./host.ts";
import { Palette } from "./palette.tsx";
import "./overlay.css";

// A frame that a page embedded itself never gets past this, and stays blank.
const host = window === top ? undefined : await meetHost();
let settings = await readSettings();
watchSettings((changed) => {
  settings = changed;
});

mount(null);
// Drawn here and not through `mount`, because the box must exist before the next key is handled.
const stage = document.createElement("main");
document.body.prepend(stage);
let earlyKeys: EarlyKeys | undefined;

function clear(): void {
  render(null, stage);
  earlyKeys = undefined;
}

function show(): void {
  clear();
  render(<Palette settings={settings} host={host} />, stage);
  const box = stage.querySelector("input");
  if (box) earlyKeys = new EarlyKeys(box);
  host?.send({ type: "shown" });
  void noteStep("overlay");
}

/** Nothing can be focused until this process has learnt that the frame is on show. */
function takeFocus(box: HTMLInputElement | null): void {
  if (!box?.isConnected) return;
  box.focus();
  if (document.activeElement !== box) requestAnimationFrame(() => takeFocus(box));
}

host?.listen((message) => {
  if (message.type === "open") show();
  if (message.type === "closed") clear();
  if (message.type === "typed" || message.type === "pressed") earlyKeys?.take(message);
  if (message.type === "pageFocused") earlyKeys?.startOver();
  if (message.type === "takeFocus") takeFocus(stage.querySelector("input"));
});
if (!host) show();
