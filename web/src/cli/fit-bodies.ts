import { type Clip, MarrowError, readBvh } from "../core/index.js";
import { chosen, listed, table } from "../ik/fly/fields.js";
import * as fly from "../ik/fly/index.js";
import { resolveModel } from "../ik/fly/model.js";
import { blaming, parseTable } from "../ik/fly/pack-files.js";
import { contentOf } from "../ik/fly/pack.js";
import { describePlan, writeBodyPlan } from "../ik/plan.js";
import { kindOf, namingFile, readInput } from "../node/files.js";
import { openFlyPack } from "../node/fly-pack.js";
import { checkSuitsBody, type FitSettings } from "./fit-flags.js";
import { fitPerson } from "./fit-person.js";
import { complain, UsageError, warn } from "./terminal.js";

export type BodyFit = fly.KeypointFit & { clip?: Clip };

/** What is fitted: a pack, a plan or a skeleton. */
export interface Body {
  /** The files that it was read from. */
  inputs: string[];
  /** For a recording that names none. */
  pointNames?: string[];
  pack?: fly.FlyPack;
  fit(recording: fly.Recording, options: fly.KeypointFitOptions, fps: number | undefined): BodyFit;
}

/** For a name that the user typed, and that the pack or the recording does not have. */
export function asUsage<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const isName = error instanceof MarrowError && error.code === "bad-argument";
    throw isName ? new UsageError(error.message) : error;
  }
}

function readOverrides(path: string, pack: fly.FlyPack, planning: fly.FlyPlanOptions): object {
  const bytes = readInput(path);
  const read = (): object => {
    const content = parseTable(path, bytes);
    // deeperfly's run configuration has them under [ik].
    const { bounds, markers, ...others } = table(
      content.ik ?? content,
      "ik",
    ) as fly.FlyModelOptions;
    if (!bounds && !markers) throw new MarrowError("bad-argument", "it has no bounds or markers.");
    resolveModel(contentOf(pack), { ...planning, bounds, markers });
    const unread = Object.keys(others);
    if (unread.length > 0)
      complain(`warning: ${path}: only bounds and markers are read, not ${listed(unread)}.`);
    return { bounds, markers };
  };
  return blaming(path, read, "bad-overrides");
}

export function packBody(folder: string, settings: FitSettings): Body {
  const { flags, planning, picture } = settings;
  checkSuitsBody(settings, false);
  const [pack, inputs] = openFlyPack(folder, {
    model: flags["model-name"],
    skeleton: flags.skeleton,
  });
  asUsage(() => {
    chosen(planning.legs ?? [], "--legs", pack.legNames);
    chosen(planning.chains ?? [], "--chains", pack.chainNames);
    chosen(picture.hide, "--hide", pack.partNames);
  });
  const overrides =
    flags.overrides === undefined ? {} : readOverrides(flags.overrides, pack, planning);
  const chosenModel = { ...planning, ...overrides };
  // Here a fault of the pack is not yet blamed on the recording.
  asUsage(() => namingFile(folder, () => resolveModel(contentOf(pack), chosenModel)));
  return {
    inputs: inputs.concat(flags.overrides ?? []),
    pointNames: pack.skeleton.pointNames,
    pack,
    fit: (recording, options) => fly.fitFly(pack, recording, { ...options, ...chosenModel }),
  };
}

export function fileBody(path: string, settings: FitSettings): Body {
  const bytes = readInput(path);
  const kind = kindOf(path, bytes);
  if (kind !== "json" && kind !== "bvh") {
    throw new MarrowError(
      "bad-plan",
      `${path}: this is ${kind}, not a body plan in JSON or a BVH file.`,
    );
  }
  const isSkeleton = kind === "bvh";
  checkSuitsBody(settings, isSkeleton);
  if (!isSkeleton) {
    warn(path, namingFile(path, () => describePlan(bytes)).warnings);
    const plan = writeBodyPlan(bytes);
    return {
      inputs: [path],
      fit: (recording, options) => fly.fitRecording(plan, recording, options),
    };
  }
  // Its motion only shows how its joints bend, so a gap in that does no harm.
  const { boneLengths, encoding } = settings;
  const skeleton = namingFile(path, () => readBvh(bytes, { repair: true, encoding }));
  return {
    inputs: [path],
    pointNames: skeleton.jointNames,
    fit: (recording, options, fps) =>
      fitPerson(skeleton, recording, { ...options, fps, boneLengths }),
  };
}
