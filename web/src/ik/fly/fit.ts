import * as check from "../../core/checks.js";
import type { Warning } from "../../core/error.js";
import type { Clip } from "../../core/model.js";
import { known, type OptionNames, picked } from "../../core/options.js";
import { ik } from "../native.js";
import { checkedOptions, SOLVER_OPTIONS } from "../options.js";
import { describePlan, planNames, writeBodyPlan } from "../plan.js";
import type { BodyPlan, PlanSource, SolverOptions } from "../types.js";
import * as field from "./fields.js";
import { type FlyModelOptions, resolveModel } from "./model.js";
import type { RawFit, RawNotes } from "./native.js";
import { contentOf, type FlyPack } from "./pack.js";
import { blaming } from "./pack-files.js";
import { isFlyPlan, readNotes, trackedPoint } from "./plan-notes.js";
import { checkedRecording, columnsOf, type RawRecording, warnOfStrangers } from "./recording.js";
import type { KeypointFit, Recording } from "./types.js";

export interface FlyPlanOptions extends FlyModelOptions {
  /** The body moves, and is placed in every frame. By default it is tethered. */
  freeBody?: boolean | undefined;
  /** A leg and its mirror image share their segments' lengths. True by default. */
  mirrorLengths?: boolean | undefined;
}

/**
 * A fly's defaults are deeperfly's: the `quickik` mode, 60 iterations and a damping of 0.1. Any
 * other plan's mode is `adaptive` by default.
 */
export interface KeypointFitOptions extends Omit<SolverOptions, "camera"> {
  /** Points to leave out of the residual, in place of the markers that are marked approximate. */
  approximate?: readonly string[] | undefined;
  /** Called as frames are solved. What it throws ends the fit. */
  onProgress?: ((framesDone: number, frameCount: number) => void) | undefined;
}

const PLAN_OPTIONS: OptionNames<FlyPlanOptions> = {
  legs: 1,
  chains: 1,
  bounds: 1,
  markers: 1,
  freeBody: 1,
  mirrorLengths: 1,
};
const FIT_OPTIONS: OptionNames<KeypointFitOptions> = {
  ...SOLVER_OPTIONS,
  approximate: 1,
  onProgress: 1,
};

const FRAMES_A_STEP = 128;

const ofPlan = <T>(read: () => T): T => blaming("the body plan", read, "bad-plan");

function solverOptions(plan: BodyPlan, options: KeypointFitOptions): object {
  const isFly = isFlyPlan(plan);
  const { mode = isFly ? "quickik" : undefined, maxIterations, damping } = options;
  const fly = isFly && { maxIterations: maxIterations ?? 60, damping: damping ?? 0.1 };
  return checkedOptions({ ...picked(options, SOLVER_OPTIONS), mode, ...fly });
}

/** Names what `work` finds on a plan. */
function namedFit(
  json: string,
  pointNames: readonly string[],
  approximate: readonly string[] | undefined,
  work: (notes: RawNotes, plan: BodyPlan) => RawFit,
): KeypointFit {
  const plan = JSON.parse(json) as BodyPlan;
  const { chainScales, chainOffsets, ...notes } = ofPlan(() => readNotes(plan, pointNames));
  if (approximate !== undefined) {
    const names = field.chosen(approximate, "approximate", pointNames);
    notes.approximatePoints = names.map((name) => pointNames.indexOf(name));
  }
  const found = work(notes, plan);
  return {
    frameCount: found.frameResiduals.length,
    angleNames: planNames(json).angleNames,
    pointNames: [...pointNames],
    ...found,
    bodyScale: notes.scale,
    chainScales,
    chainOffsets,
    plan,
  };
}

function solve(
  json: string,
  recording: RawRecording,
  pointNames: readonly string[],
  options: KeypointFitOptions,
): KeypointFit {
  const { approximate, onProgress = () => {} } = options;
  if (typeof onProgress !== "function") check.refuse("onProgress", "a function", onProgress);
  const { frameCount } = recording;
  return namedFit(json, pointNames, approximate, (notes, plan) => {
    const fitting = ik.api.startFitting(json, notes, recording, solverOptions(plan, options));
    try {
      for (let done = 0; done < frameCount; done += FRAMES_A_STEP) {
        ik.api.advanceFitting(fitting, FRAMES_A_STEP);
        onProgress(Math.min(done + FRAMES_A_STEP, frameCount), frameCount);
      }
      return ik.api.finishFitting(fitting);
    } finally {
      ik.api.release(fitting);
    }
  });
}

/** A clip that was fitted to the recording, as a fit on its own skeleton's plan. */
export function scoreClip(
  clip: Clip,
  recording: Omit<RawRecording, "columns">,
  pointNames: readonly string[],
  approximate: readonly string[] | undefined,
): KeypointFit {
  const json = ik.api.planFromSkeleton(clip);
  const bound = { ...recording, columns: pointNames.map((_, i) => i) };
  return namedFit(json, pointNames, approximate, (notes) =>
    ik.api.scoreClip(json, notes, bound, clip),
  );
}

function measure(
  pack: FlyPack,
  recording: Recording,
  options: FlyPlanOptions,
): { json: string; bound: RawRecording; warnings: Warning[] } {
  const model = resolveModel(contentOf(pack), options);
  const checked = checkedRecording(recording);
  const owner = `the skeleton ${contentOf(pack).skeleton.name}`;
  const bound = { ...checked, columns: columnsOf(checked, model.pointNames, owner) };
  const freeBody = field.flag(options.freeBody, "freeBody");
  const mirrorLengths = field.flag(options.mirrorLengths, "mirrorLengths", true);
  const { json, warnings } = ik.api.planFly(model, bound, freeBody, mirrorLengths);
  return {
    json,
    bound,
    warnings: [...warnOfStrangers(checked, model.pointNames, owner), ...warnings],
  };
}

/** Registers a recording to the pack, measures the animal, and gives that one body's plan. */
export function planFly(
  pack: FlyPack,
  recording: Recording,
  options: FlyPlanOptions = {},
): { plan: BodyPlan; warnings: Warning[] } {
  const { json, warnings } = measure(pack, recording, known(options, PLAN_OPTIONS));
  return { plan: JSON.parse(json) as BodyPlan, warnings };
}

/** Plans and then solves. The fit's points are the skeleton's. */
export function fitFly(
  pack: FlyPack,
  recording: Recording,
  options: FlyPlanOptions & KeypointFitOptions = {},
): KeypointFit {
  known(options, { ...PLAN_OPTIONS, ...FIT_OPTIONS });
  const { json, bound, warnings } = measure(pack, recording, options);
  const fit = solve(json, bound, contentOf(pack).skeleton.pointNames, options);
  return { ...fit, warnings: [...warnings, ...fit.warnings] };
}

/**
 * Solves a recording on a plan as it stands: one from `planFly`, or any other. The fit's points are
 * the recording's.
 */
export function fitRecording(
  plan: PlanSource,
  recording: Recording,
  options: KeypointFitOptions = {},
): KeypointFit {
  const json = writeBodyPlan(plan);
  const read = JSON.parse(json) as BodyPlan;
  const checked = checkedRecording(recording);
  // QuickIK's own recordings leave out the root.
  const lacksRoot = !checked.pointNames && checked.pointCount === read.joints.length - 1;
  const joints = read.joints.filter(({ parent }) => !lacksRoot || parent !== null);
  const tracked = ofPlan(() => joints.flatMap((joint) => trackedPoint(joint) ?? []));
  columnsOf(checked, tracked, "the plan");
  const pointNames = checked.pointNames ?? tracked;
  const bound = { ...checked, columns: pointNames.map((_, i) => i) };
  const fit = solve(json, bound, pointNames, known(options, FIT_OPTIONS));
  const strangers = isFlyPlan(read) ? [] : warnOfStrangers(checked, tracked, "the plan");
  return { ...fit, warnings: [...describePlan(plan).warnings, ...strangers, ...fit.warnings] };
}
