import type { Image } from "../../render/images.js";
import type { Cast } from "./cast.js";
import type { RunRecord, Source } from "./earlier-runs.js";
import type { FramePool } from "./pool.js";
import type { Settings } from "./settings.js";
import type { Staging } from "./staging.js";

/** A motion or a scene's sample, which goes to the folder `name` of `settings.out`. */
export interface Job {
  /** For messages. */
  label: string;
  name: string;
  settings: Settings;
  /** One for each of `settings.members`. */
  motions: { path: string; read: () => Uint8Array }[];
  /** `source` is the scene, and `values` what was drawn from it. */
  sample?: { source: Source; seed: number; index: number; values: object };
}

/** All that goes into one job's folder. */
export interface RenderJob extends Job {
  source: Source;
  folder: string;
  run: RunRecord;
  createdAt: string;
  cast: Cast;
  models: string[];
  /** The background's image, at a camera's size. */
  backdrop: ((size: { width: number; height: number }) => Image) | undefined;
  pool: FramePool;
  staging: Staging;
}
