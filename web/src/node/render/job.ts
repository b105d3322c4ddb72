import type { Actor, PreparedMotion } from "./actor.js";
import type { RunRecord, Source } from "./earlier-runs.js";
import type { FramePool } from "./pool.js";
import type { Settings } from "./settings.js";
import type { Staging } from "./staging.js";

/** All that goes into one motion's folder. */
export interface RenderJob {
  source: Source;
  name: string;
  folder: string;
  prepared: PreparedMotion;
  run: RunRecord;
  createdAt: string;
  actor: Actor;
  model: string;
  settings: Settings;
  pool: FramePool;
  staging: Staging;
}
