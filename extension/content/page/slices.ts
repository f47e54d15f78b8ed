// Runs long work a few milliseconds at a time, so that the page stays responsive.

/** Yields wherever it can be put aside. */
export type Work<T> = Generator<void, T>;

const SLICE_MS = 8;
/** A page that is never idle is still read, one slice in each such wait. */
const MAX_WAIT_MS = 200;
/** The longest that a tab being left is kept waiting. */
const LEAVING_MS = 250;

export function runSlice<T>(work: Work<T>, ms = SLICE_MS): IteratorResult<void, T> {
  const end = performance.now() + ms;
  let step = work.next();
  while (!step.done && performance.now() < end) step = work.next();
  return step;
}

/** The same work, resulting in the milliseconds that it took, its pauses left out. */
export function* timed(work: Work<void>): Work<number> {
  for (let total = 0; ; yield) {
    const start = performance.now();
    const { done } = work.next();
    total += performance.now() - start;
    if (done) return total;
  }
}

/** For when there will be no later. Gives up, with no result, on a page too large for that. */
export function atOnce<T>(work: Work<T>): T | undefined {
  const step = runSlice(work, LEAVING_MS);
  return step.done ? step.value : undefined;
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
