// A debugger on the engine's worker. Playwright does not list workers of an offscreen document.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "puppeteer-core";
import { until } from "./until.ts";

/** Evaluates `expression` there, and awaits its value. */
export async function evaluateInEngine(profile: string, expression: string): Promise<unknown> {
  const [port, path] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
  const browser = await connect({
    browserWSEndpoint: `ws://127.0.0.1:${port}${path}`,
    defaultViewport: null,
  });
  try {
    const host = await browser.waitForTarget((target) => target.url().endsWith("/host.html"));
    const page = await host.asPage();
    const engine = await until(() =>
      page.workers().find((worker) => worker.url().endsWith("/engine-worker.js")),
    );
    return await engine.evaluate(expression);
  } finally {
    await browser.disconnect();
  }
}
