// MiniSearch with its default options.

import MiniSearch from "minisearch";
import { serve } from "../contender.ts";
import { storedAsJson } from "../json-stored.ts";

serve(storedAsJson(MiniSearch));
