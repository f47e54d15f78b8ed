// The offscreen document. It outlives the service worker, and exists to own the engine's worker.

import "./pdf-host.ts";
import { startEngineWorker } from "./worker-owner.ts";

startEngineWorker(() => window.close());
