// Keeps the service worker's handlers from overlapping.

/** Runs tasks one at a time, in the order given. One that fails does not stop the next. */
export class TaskQueue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const outcome = this.last.then(task);
    this.last = outcome.catch(() => {});
    return outcome;
  }

  /** Waits for the tasks given so far, however they end. */
  async drained(): Promise<void> {
    await this.last;
  }
}
