import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

import * as check from "../../core/checks.js";
import { MAX_SCENE_SAMPLES } from "../../core/limits.js";
import { known } from "../../core/options.js";
import { checkedPath } from "../files.js";
import { checkOutputs } from "../outputs.js";
import { shardOf } from "../shard.js";
import { initRendering, renderAll, type RenderPlan } from "./batch.js";
import { writeCocoSet } from "./coco-set.js";
import { readMetas } from "./earlier-runs.js";
import type { Job } from "./job.js";
import { RENDER_OPTIONS, type RenderOptions, type RenderResult } from "./options.js";
import { sampleName, type Scene, SceneSource } from "./scene.js";

export interface SceneOptions extends RenderOptions {
  /** How many samples the whole set has: 1 by default. */
  count?: number | undefined;
  /** A whole number: 0 by default. */
  seed?: number | undefined;
}

/** Whether this scene, as it is now, wrote the sample's labels. */
function hasLabels(folder: string, { source }: SceneSource): boolean {
  const [newest] = readMetas(folder).sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
  return (
    newest?.source.sha256 === source.sha256 &&
    newest.run.outputs.includes("coco.json") &&
    existsSync(join(folder, "coco.json"))
  );
}

/** Checks the options of `renderScene` and all of this shard's draws. `run` does the rest. */
export async function planScene(scene: Scene | string, options: SceneOptions): Promise<RenderPlan> {
  await initRendering();
  const { count = 1, seed = 0, ...rest } = known(options, { ...RENDER_OPTIONS, count: 1, seed: 1 });
  const length = check.integer(count, "count", 1, MAX_SCENE_SAMPLES);
  const source = new SceneSource(scene, resolve(checkedPath(rest.out, "out")));
  const out = resolve(rest.out, `${source.name}-${check.integer(seed, "seed", 0)}`);
  const names = Array.from({ length }, (_, index) => sampleName(index));
  const own = shardOf(names, options.shard).map(Number);
  const jobOf = (index: number): Promise<Job> => source.job(index, seed, { ...rest, out });
  async function* jobs(): AsyncGenerator<Job> {
    for (const index of own) yield await jobOf(index);
  }
  const { settings } = await jobOf(own[0] ?? 0);
  const motions: string[] = [];
  for await (const { label } of jobs()) motions.push(label);
  const run = async (): Promise<RenderResult[]> => {
    const labels = settings.extras.includes("coco")
      ? [{ path: join(out, "coco.json"), kind: "label set" as const }]
      : [];
    checkOutputs(labels, settings.force);
    const results = await renderAll(jobs, settings);
    // Whichever shard ends last finds them all.
    if (labels.length > 0 && names.every((name) => hasLabels(join(out, name), source)))
      await writeCocoSet(
        out,
        names.map((name) => `${name}/coco.json`),
      );
    return results;
  };
  return { motions, run };
}

/**
 * Does what `marrow render --scene` does, for a scene or the path of one in JSON. A sample that
 * fails is reported in its result, and the rest go on.
 */
export async function renderScene(
  scene: Scene | string,
  options: SceneOptions,
): Promise<RenderResult[]> {
  return (await planScene(scene, options)).run();
}
