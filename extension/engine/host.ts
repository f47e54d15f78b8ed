// The offscreen document. It outlives the service worker, and exists to own the engine's worker.

import "./pdf-host.ts";
import { request } from "../shared/messages.ts";
import { carryJobs } from "../shared/program.ts";
import { PROGRAM_CHANNEL } from "../shared/program-job.ts";
import { startEngineWorker } from "./worker-owner.ts";

carryJobs(PROGRAM_CHANNEL, (message) => request("askProgram", { message }));
startEngineWorker(() => window.close());
