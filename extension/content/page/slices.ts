// Runs long work a few milliseconds at a time, so that the page stays responsive.

/** Yields wherever it can be put aside. */
export type Work<T> = Generator<void, T>;

const SLICE_MS = 8;
/** A page that is never idle is still read, one slice in each such wait. */
const MAX_WAIT_MS = 200;

export function runSlice<T>(work: Work<T>): IteratorResult<void, T> {
  const end = performance.now() + SLICE_MS;
  let step = work.next();
  while (!step.done && performance.now() < end) step = work.next();
  return step;
}

/** Gives up, with no result, when `signal` fires. */
export async function inIdleTime<T>(work: Work<T>, signal: AbortSignal): Promise<T | undefined> {
  for (;;) {
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: MAX_WAIT_MS }));
    if (signal.aborted) return undefined;
    const step = runSlice(work);
    if (step.done) return step.value;
  }
}

/** For when the user is waiting. Messages, unlike timers, are not slowed in a hidden tab. */
export function inSlices<T>(work: Work<T>): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => {
      const step = runSlice(work);
      if (step.done) resolve(step.value);
      else port2.postMessage(null);
    };
    port2.postMessage(null);
  });
}
