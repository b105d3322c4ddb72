// What the page script runs. scripts/bundle-page-script.mjs bundles it.
import { supportValues } from "../core/framing.js";
import { selfStarting } from "./manners.js";
import { boxContactValues } from "./metrics.js";

Object.assign(globalThis, { supportValues: selfStarting(supportValues), boxContactValues });
