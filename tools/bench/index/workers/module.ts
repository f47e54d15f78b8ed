// Our index module, driven exactly as MiniSearch is.

import { serve } from "../contender.ts";
import { storedAsJson } from "../json-stored.ts";

// The module as it is built, not bundled again.
const { MiniSearch } = await import(new URL("index.js", import.meta.url).href);
serve(storedAsJson(MiniSearch));
