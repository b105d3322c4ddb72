// What the page script runs. scripts/bundle-page-script.mjs bundles it.
import { supportValues } from "./camera-math.js";
import { boxContactValues } from "./metrics.js";

Object.assign(globalThis, { supportValues, boxContactValues });
