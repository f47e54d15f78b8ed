// The search overlay: in a frame on the chat sites, or as a tab of its own.

import { render } from "preact";
import { readSettings, watchSettings } from "../../shared/settings.ts";
import { mount } from "../kit/index.ts";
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
}

host?.listen((message) => {
  if (message.type === "open") show();
  if (message.type === "closed") clear();
  if (message.type === "typed") earlyKeys?.type(message.text);
  if (message.type === "pressed") earlyKeys?.press(message.press);
});
if (!host) show();
