import { type Clip, MarrowError, readBvh } from "../../core/index.js";
import { withoutUndefined } from "../../core/options.js";
import { chosen, listed, table } from "../../ik/fly/fields.js";
import * as fly from "../../ik/fly/index.js";
import { resolveModel } from "../../ik/fly/model.js";
import { blaming, parseTable } from "../../ik/fly/pack-files.js";
import { contentOf } from "../../ik/fly/pack.js";
import { describePlan, writeBodyPlan } from "../../ik/plan.js";
import { identityOfBytes } from "../../io/identify.js";
import { namedWarning, type Warning } from "../../core/error.js";
import { namingFile, readInput, refuseUsage } from "../files.js";
import { openFlyPack } from "../fly-pack.js";
import type { FitFileOptions } from "./options.js";
import { fitAnyPerson, fitPerson } from "./person.js";

export type BodyFit = fly.KeypointFit & { clip?: Clip };

/** What is fitted: a pack, a plan or a skeleton. */
export interface Body {
  /** The files that it was read from. */
  inputs: string[];
  /** For a recording that names none. */
  pointNames?: string[];
  pack?: fly.FlyPack;
  /** Each message starts with its file's path. */
  warnings: Warning[];
  fit(recording: fly.Recording, options: fly.KeypointFitOptions, fps: number | undefined): BodyFit;
}

/** For a name that the user typed, and that the pack or the recording does not have. */
export function asUsage<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const isName = error instanceof MarrowError && error.code === "bad-argument";
    if (isName) refuseUsage(error.message);
    throw error;
  }
}

function readOverrides(
  path: string,
  pack: fly.FlyPack,
  planning: fly.FlyPlanOptions,
  warnings: Warning[],
): object {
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
    const message = `${path}: only bounds and markers are read, not ${listed(unread)}.`;
    if (unread.length > 0) warnings.push({ code: "ignored-keys", message });
    return { bounds, markers };
  };
  return blaming(path, read, "bad-overrides");
}

function checkSuitsBody(
  { solving = {}, boneLengths, encoding }: FitFileOptions,
  isSkeleton: boolean,
): void {
  const {
    mode,
    maxIterations: iterations,
    damping,
    neutralWeight,
    positionTolerance,
    angleTolerance,
  } = solving;
  const others = isSkeleton
    ? {
        mode,
        iterations,
        damping,
        "neutral-weight": neutralWeight,
        tolerance: positionTolerance ?? angleTolerance,
      }
    : { "bone-lengths": boneLengths, encoding };
  const [given] = Object.keys(withoutUndefined(others));
  if (given) refuseUsage(`--${given} is ${isSkeleton ? "not" : "only"} for a BVH file's skeleton.`);
}

export function packBody(folder: string, settings: FitFileOptions): Body {
  const { planning = {}, overlay, modelName, skeleton } = settings;
  checkSuitsBody(settings, false);
  const [pack, inputs] = openFlyPack(folder, { model: modelName, skeleton });
  asUsage(() => {
    chosen(planning.legs ?? [], "--legs", pack.legNames);
    chosen(planning.chains ?? [], "--chains", pack.chainNames);
    chosen(overlay?.hide ?? [], "--hide", pack.partNames);
  });
  const warnings: Warning[] = [];
  const overrides =
    settings.overrides === undefined
      ? {}
      : readOverrides(settings.overrides, pack, planning, warnings);
  const chosenModel = { ...planning, ...overrides };
  // Here a fault of the pack is not yet blamed on the recording.
  asUsage(() => namingFile(folder, () => resolveModel(contentOf(pack), chosenModel)));
  return {
    inputs: inputs.concat(settings.overrides ?? []),
    warnings,
    pointNames: pack.skeleton.pointNames,
    pack,
    fit: (recording, options) => fly.fitFly(pack, recording, { ...options, ...chosenModel }),
  };
}

export function personBody(settings: FitFileOptions): Body {
  checkSuitsBody(settings, true);
  if (settings.boneLengths !== undefined) refuseUsage("--bone-lengths needs a BVH file as --plan.");
  const { layout } = settings;
  return {
    inputs: [],
    warnings: [],
    fit(recording, { onProgress, approximate }, fps) {
      try {
        return fitAnyPerson(recording, { onProgress, approximate, fps, layout });
      } catch (error) {
        if (!(error instanceof MarrowError) || error.code !== "unknown-motion") throw error;
        return refuseUsage(`${error.message} For any other body, give --model or --plan.`);
      }
    },
  };
}

export function fileBody(path: string, settings: FitFileOptions): Body {
  const bytes = readInput(path);
  const { kind, description } = identityOfBytes(bytes, path);
  if (kind !== "json" && kind !== "bvh") {
    throw new MarrowError(
      "bad-plan",
      `${path}: this is ${description}, not a body plan in JSON or a BVH file.`,
    );
  }
  const isSkeleton = kind === "bvh";
  checkSuitsBody(settings, isSkeleton);
  if (!isSkeleton) {
    const { warnings } = namingFile(path, () => describePlan(bytes));
    const plan = writeBodyPlan(bytes);
    return {
      inputs: [path],
      warnings: warnings.map((each) => namedWarning(path, each)),
      fit: (recording, options) => fly.fitRecording(plan, recording, options),
    };
  }
  // Its motion only shows how its joints bend, so a gap in that does no harm.
  const { boneLengths, encoding } = settings;
  const skeleton = namingFile(path, () => readBvh(bytes, { repair: true, encoding }));
  return {
    inputs: [path],
    warnings: [],
    pointNames: skeleton.jointNames,
    fit: (recording, options, fps) =>
      fitPerson(skeleton, recording, { ...options, fps, boneLengths }),
  };
}
