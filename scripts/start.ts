// `npm start`: builds, then opens a browser, or runs the tour where there is no display.

import { buildExtension } from "./build/all.ts";
import { openBrowser } from "./start/browser.ts";
import { tour } from "./start/tour.ts";

const { platform, env, argv } = process;
const unknown = argv.slice(2).find((argument) => argument !== "--tour");
if (unknown) throw new Error(`${unknown} is not an option. The only one is --tour.`);
const hasDisplay = platform !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);

await buildExtension();
await (argv.includes("--tour") || !hasDisplay ? tour() : openBrowser());
