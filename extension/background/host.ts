// The offscreen document. It outlives the service worker, and exists to own the engine's worker.

import "./capture/pdf-host.ts";
import { startEngineWorker } from "./worker-life.ts";

startEngineWorker(() => window.close());
