// Drives the built extension in headless Chromium, for the tour, the tests and the benchmarks.

import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { ENGINE_LOCK } from "../../extension/shared/engine-channels.ts";
import { unwrap } from "../../extension/shared/envelope.ts";
import type { Envelope, Fields, Reply, RequestType } from "../../extension/shared/messages.ts";
import { findChromium } from "./chromium.ts";
import { evaluateInEngine } from "./engine-debugger.ts";
import { extensionDir, screenshotDir } from "./paths.ts";
import { type Sites, startSites } from "./sites.ts";
import { until } from "./until.ts";

export interface LaunchOptions {
  /** Kept after `close`. By default a temporary one is made and removed. */
  profile?: string;
  extension?: string;
  /** Leaves open the first-run tab that installing opens. */
  keepWelcome?: boolean;
  /** The environment of a `Desktop`, on which the browser then shows its windows and prompts. */
  desktop?: NodeJS.ProcessEnv;
  args?: string[];
  /** Playwright switches to leave out, such as `--disable-back-forward-cache`. */
  ignoreDefaultArgs?: string[];
}

const SEARCH_TRIES = 5;
const ALL_SITES = ["http://*/*", "https://*/*"];

/** A reused profile would otherwise run the service worker of an earlier build. */
export function dropCachedServiceWorker(profile: string): void {
  rmSync(join(profile, "Default/Service Worker"), { recursive: true, force: true });
}

export class Retrace {
  id!: string;
  readonly profile: string;
  context!: BrowserContext;
  /** A blank page of the extension, with the full `chrome.*` API. */
  control!: Page;
  private readonly scratch: string = mkdtempSync(join(tmpdir(), "retrace-"));
  private readonly netLogs: string[] = [];

  private constructor(
    readonly sites: Sites,
    private readonly options: LaunchOptions,
  ) {
    this.profile = options.profile ?? join(this.scratch, "profile");
  }

  static async launch(options: LaunchOptions = {}): Promise<Retrace> {
    const retrace = new Retrace(await startSites(), options);
    dropCachedServiceWorker(retrace.profile);
    await retrace.start();
    return retrace;
  }

  /** Starts the browser again after `quit` or `crash`, on the same profile and sites. */
  async start(): Promise<void> {
    const extension = this.options.extension ?? extensionDir;
    const netLog = join(this.scratch, `net-${this.netLogs.length}.json`);
    this.netLogs.push(netLog);
    this.context = await chromium.launchPersistentContext(this.profile, {
      executablePath: findChromium(),
      headless: !this.options.desktop,
      env: this.options.desktop,
      handleSIGTERM: false,
      ignoreDefaultArgs: this.options.ignoreDefaultArgs,
      args: [
        `--disable-extensions-except=${extension}`,
        `--load-extension=${extension}`,
        `--host-resolver-rules=${this.sites.resolverRules}`,
        `--log-net-log=${netLog}`,
        "--remote-debugging-port=0",
        "--ignore-certificate-errors",
        "--no-proxy-server",
        "--disable-quic",
        "--disable-gpu",
        ...(this.options.args ?? []),
      ],
    });
    const worker = await until(() => this.context.serviceWorkers()[0], "the extension to load");
    this.id = new URL(worker.url()).host;
    await this.reopenControl();
    if (!this.options.keepWelcome) await this.closeWelcome();
  }

  private async closeWelcome(): Promise<void> {
    const { onboarded } = await this.control.evaluate(() => chrome.storage.local.get("onboarded"));
    if (onboarded) return;
    const isWelcome = (page: Page): boolean => page.url().includes("app.html");
    await (await until(() => this.context.pages().find(isWelcome), "the first-run tab")).close();
  }

  /** Needed after the extension is reloaded, which closes its pages. */
  async reopenControl(): Promise<void> {
    this.control = await this.context.newPage();
    await until(() => this.control.goto(this.url("manifest.json")).catch(() => null));
    await until(() => this.send({ type: "startedAt" }).catch(() => null), "the service worker");
  }

  url(path: string): string {
    return `chrome-extension://${this.id}/${path}`;
  }

  /** Opens a web address, or one of the extension's pages such as `popup.html`, in a new tab. */
  async open(address: string): Promise<Page> {
    const page = await this.context.newPage();
    if (address.startsWith("popup")) await page.setViewportSize({ width: 400, height: 600 });
    if (address.startsWith("panel")) await page.setViewportSize({ width: 360, height: 720 });
    await page.goto(URL.canParse(address) ? address : this.url(address));
    return page;
  }

  send(message: unknown): Promise<Envelope> {
    return this.control.evaluate((sent) => chrome.runtime.sendMessage(sent), message);
  }

  /** Like a search box, it asks again when a model was late, as a cold one is on a busy machine. */
  async request<T extends RequestType>(type: T, fields?: Fields<T>): Promise<Reply<T>> {
    for (let tries = 1; ; tries++) {
      const value = unwrap(await this.send({ ...fields, type }));
      const isLate = type === "search" && (value as Reply<"search">).late;
      if (!isLate || tries === SEARCH_TRIES) return value as Reply<T>;
    }
  }

  /** Waits until everything is indexed and embedded. */
  async settled(timeoutMs = 240_000): Promise<void> {
    const idle = async (): Promise<boolean> => {
      const { pending, problem } = await this.request("status");
      if (pending > 0 && problem) throw new Error(problem.message);
      return pending === 0;
    };
    await until(idle, "pending work to finish", timeoutMs);
  }

  /** Answers the permission prompt ahead of time, since a headless browser cannot show it. */
  async approveHosts(origins: string[] = ALL_SITES): Promise<void> {
    const settings = await this.open("chrome://extensions");
    for (const origin of origins) {
      await settings.evaluate(
        `chrome.developerPrivate.addHostPermission("${this.id}", "${origin}")`,
      );
    }
    await settings.close();
  }

  async grantHosts(origins: string[] = ALL_SITES): Promise<void> {
    await this.approveHosts(origins);
    await this.control.evaluate((asked) => chrome.permissions.request({ origins: asked }), origins);
  }

  /** Makes the first-run choices. Sources left out are off. */
  async onboard(
    sources: { pages?: boolean; chats?: boolean; history?: boolean } = {},
  ): Promise<void> {
    if (sources.pages) await this.grantHosts();
    const settings = { pages: false, chats: false, history: false, ...sources };
    await this.request("configure", { settings });
  }

  /** Stops the service worker, and shows by its start time that the next one is new. */
  async stopServiceWorker(): Promise<void> {
    const before = await this.request("startedAt");
    const session = await this.context.newCDPSession(this.control);
    await session.send("ServiceWorker.enable");
    await until(async () => {
      await session.send("ServiceWorker.stopAllWorkers");
      return (await this.request("startedAt").catch(() => before)) !== before;
    }, "the service worker to restart");
    await session.detach();
  }

  /** Kills the engine's worker wherever it is, and waits until it is gone. */
  async stopEngine(): Promise<void> {
    await this.control.evaluate(async (lifePrefix) => {
      const { held = [] } = await navigator.locks.query();
      if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
      // A worker outlives its document for a moment, and could still take a request.
      for (const { name } of held) {
        if (name?.startsWith(lifePrefix)) await navigator.locks.request(name, () => {});
      }
    }, `${ENGINE_LOCK}:`);
  }

  /** Loads the extension's folder again, as an update does. Web pages stay open. */
  async reloadExtension(): Promise<void> {
    const settings = await this.open("chrome://extensions");
    // Outside developer mode, a reloaded unpacked extension stays disabled.
    await settings.evaluate(
      "chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })",
    );
    await settings.evaluate(`chrome.developerPrivate.reload("${this.id}")`);
    await settings.close();
    await this.reopenControl();
  }

  /** Evaluates an expression in the running engine's worker. */
  inEngine(expression: string): Promise<unknown> {
    return evaluateInEngine(this.profile, expression);
  }

  async quit(): Promise<void> {
    await this.context.close();
  }

  async crash(): Promise<void> {
    const session = await this.context.browser()?.newBrowserCDPSession();
    const processes = await session?.send("SystemInfo.getProcessInfo");
    const browser = processes?.processInfo.find(({ type }) => type === "browser");
    if (!browser) throw new Error("The browser's process was not found");
    const closed = this.context.waitForEvent("close");
    process.kill(-browser.id, "SIGKILL");
    await closed;
    // A killed browser leaves its log unfinished.
    this.netLogs.pop();
  }

  /** Every URL that the extension asked the network for, in all runs. Call it after `quit`. */
  networkRequests(): string[] {
    type Entry = { type: number; params?: { initiator?: string; url: string } };
    return this.netLogs.flatMap((path) => {
      const log = JSON.parse(readFileSync(path, "utf8"));
      return (log.events as Entry[]).flatMap(({ type, params }) =>
        type === log.constants.logEventTypes.URL_REQUEST_START_JOB &&
        params?.initiator?.startsWith("chrome-extension://")
          ? [params.url]
          : [],
      );
    });
  }

  /** Saves `<name>-light.png` and `<name>-dark.png` in dist/screenshots. */
  async screenshot(page: Page, name: string): Promise<void> {
    await page.bringToFront();
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const path = join(screenshotDir, `${name}-${colorScheme}.png`);
      await page.screenshot({ path, animations: "disabled" });
    }
  }

  async close(): Promise<void> {
    await this.quit();
    this.sites.close();
    if (existsSync(this.scratch)) rmSync(this.scratch, { recursive: true, maxRetries: 5 });
  }
}
