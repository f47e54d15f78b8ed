// Scheduled backups, seen from the service worker, so that no tab of the extension need be open.

export const DAY = 86_400_000;

export const pages = (count, name = "otter") =>
  Array.from({ length: count }, (_, at) => ({
    url: `https://${name}.test/${at}`,
    title: `The ${name} numbered ${at}`,
    text: `Each ${name} has a story, and this is number ${at}. `.repeat(20),
  }));

export const inWorker = (retrace, run, argument) =>
  retrace.context.serviceWorkers()[0].evaluate(run, argument);

export const backupState = (retrace) =>
  inWorker(retrace, async () => (await chrome.storage.local.get("backupState")).backupState);

export const changeBackupState = (retrace, changes) =>
  inWorker(
    retrace,
    (changed) =>
      navigator.locks.request("retrace:backup-state", async () => {
        const { backupState } = await chrome.storage.local.get("backupState");
        await chrome.storage.local.set({ backupState: { ...backupState, ...changed } });
      }),
    changes,
  );

/** Rings the hourly alarm, and waits for all that it sets off. */
export const hourPasses = (retrace) =>
  inWorker(retrace, async () => {
    const idle = () => navigator.locks.request("retrace:backup", () => {});
    await idle();
    await new Promise((resolve) => {
      chrome.alarms.onAlarm.addListener(({ name }) => name === "backup" && resolve());
      chrome.alarms.create("backup", { when: 0.1 });
    });
    await idle();
  });

/** Moves the service worker's clock on, and skips the second that a real alarm takes to ring. */
export const dayPasses = (retrace) =>
  inWorker(
    retrace,
    (day) => {
      const { now } = Date;
      Date.now = () => now() + day;
      chrome.alarms.onAlarm.dispatch({ name: "backup" });
      return navigator.locks.request("retrace:backup", () => {});
    },
    DAY,
  );
