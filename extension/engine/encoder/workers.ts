// Starts and ends encoder workers for the runtime, and passes their reports back to it.

import type { EncoderWorkers, Retrace } from "../../generated/engine/engine.js";
import type { Report } from "./messages.ts";

export function encoderWorkers(runtime: () => Retrace | undefined): EncoderWorkers {
  const workers = new Map<number, Worker>();
  function pass(id: number, report: Report): void {
    if (report === "loading") runtime()?.encoderLoading(id);
    else if (report?.values) runtime()?.encoderFinished(id, report.values);
    else runtime()?.encoderFailed(id, report?.error ?? "its worker gave no result");
  }
  return {
    start(id, model) {
      const worker = new Worker("encoder-worker.js", { type: "module", name: model });
      worker.onmessage = ({ data }: MessageEvent<Report>) => pass(id, data);
      worker.onerror = (event) => {
        // Otherwise it is reported again as an uncaught error of the engine's own worker.
        event.preventDefault();
        pass(id, { error: event.message || "its worker could not start" });
      };
      workers.set(id, worker);
    },
    post: (id, task) => workers.get(id)?.postMessage(task),
    end(id) {
      workers.get(id)?.terminate();
      workers.delete(id);
    },
  };
}
