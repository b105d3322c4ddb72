import { extname } from "node:path";

import * as check from "../../core/checks.js";
import { MarrowError, namedWarning, type Warning } from "../../core/error.js";
import { MAX_SOLVER_ITERATIONS } from "../../core/limits.js";
import { known } from "../../core/options.js";
import type { Vec3 } from "../../core/types.js";
import { chosen } from "../../ik/fly/fields.js";
import * as fly from "../../ik/fly/index.js";
import { fitToClip, init } from "../../ik/index.js";
import { identityOfBytes } from "../../io/identify.js";
import { readPoints } from "../../io/keypoints/index.js";
import { isPickledArray, refusePickle } from "../../io/pickles.js";
import * as tools from "../../tools/index.js";
import {
  checkedPath,
  foldedName,
  identityOf,
  namingFile,
  namingFileLater,
  readInput,
  refuseUsage,
} from "../files.js";
import { markedPng, markedText } from "../marks.js";
import { checkOutputs, type Output, writeOutput } from "../outputs.js";
import { asUsage, type Body, type BodyFit, fileBody, packBody, personBody } from "./bodies.js";
import { FIT_FILE_OPTIONS, type FitFileOptions } from "./options.js";
import { extremesOf } from "./plot.js";
import { fitCsv, fitSvg } from "./tables.js";

export interface FileFit {
  fit: fly.KeypointFit;
  /** How many angles are NaN in every frame, for want of points. */
  unknownAngles: number;
  /** Each message starts with its file's path. */
  warnings: Warning[];
}

function formatOf<T extends string>(flag: string, path: string, formats: T[]): T {
  const format = extname(checkedPath(path, flag)).slice(1).toLowerCase() as T;
  return formats.includes(format)
    ? format
    : refuseUsage(`--${flag} must end in .${formats.join(" or .")}.`);
}

function wantedOutputs({ out, planOut, plot, overlay }: FitFileOptions): Output[] {
  const format = formatOf("out", out, ["npz", "csv", "bvh"]);
  const outputs: Output[] = [
    { path: out, kind: ({ npz: "fit", csv: "table", bvh: "BVH file" } as const)[format] },
  ];
  if (planOut !== undefined) outputs.push({ path: checkedPath(planOut, "planOut"), kind: "plan" });
  if (plot !== undefined && formatOf("plot", plot, ["svg"]))
    outputs.push({ path: plot, kind: "plot" });
  if (overlay && formatOf("overlay", overlay.file, ["png"]))
    outputs.push({ path: overlay.file, kind: "overlay" });
  return outputs;
}

function checkApart(outputs: Output[], inputs: string[]): void {
  const keyOf = (path: string): string => foldedName(identityOf(path));
  const taken = new Set(inputs.map(keyOf));
  for (const { path } of outputs) {
    if (taken.size === taken.add(keyOf(path)).size)
      refuseUsage(`the output ${path} would replace an input or another output.`);
  }
}

/** A body of the user's own takes its arrays as they are; the rest is read as `open` reads it. */
async function readAnyRecording(
  bytes: Uint8Array,
  isPerson: boolean,
  { encoding }: FitFileOptions,
): Promise<ReturnType<typeof fly.readRecording>> {
  const { kind } = identityOfBytes(bytes);
  if (isPerson && (kind === "pickle" || isPickledArray(bytes))) refusePickle(bytes);
  const isText = kind === "json" || kind === "table";
  const file =
    isText || (isPerson && /np[yz]|keypoints/.test(kind))
      ? await readPoints(bytes, { encoding })
      : undefined;
  if (!file && isText) throw new MarrowError("bad-keypoints", "it holds no 3D points.");
  if (!file) return fly.readRecording(bytes);
  const { takes, names: pointNames, fps, warnings = [] } = file;
  if (takes.length > 1)
    refuseUsage(`it holds ${takes.length} takes. Convert it, and choose one with --clip.`);
  return { ...takes[0], pointNames, fps, warnings };
}

function withOptions(read: fly.Recording, settings: FitFileOptions, body: Body): fly.Recording {
  const { pointNames = read.pointNames } = settings;
  const count = read.points.length / read.frameCount / 3;
  if (pointNames && pointNames.length !== count) {
    refuseUsage(`--point-names has ${pointNames.length} names, for ${count} points.`);
  }
  if (!settings.absent) return { ...read, pointNames };
  const all = pointNames ?? body.pointNames ?? [];
  const lost = new Set(asUsage(() => chosen(settings.absent, "--absent", all)));
  const before = Uint8Array.from(read.absent ?? new Uint8Array(count));
  const absent = before.map((was, i) => was || Number(lost.has(all[i % count])));
  return { ...read, pointNames, absent };
}

async function fitBvh(fit: BodyFit, fps: number | undefined): Promise<string> {
  // A fly's plan is in the model's units, and its root in the recording's.
  const joints = fit.plan.joints.map((joint) => ({
    ...joint,
    offset_pos: joint.offset_pos.map((length) => length * fit.bodyScale) as Vec3,
  }));
  await tools.init();
  return tools.writeBvh(fit.clip ?? fitToClip({ ...fit.plan, joints }, fit, { fps }));
}

export async function fitFile(input: string, options: FitFileOptions): Promise<FileFit> {
  const { model, plan, overlay, onProgress } = known(options, FIT_FILE_OPTIONS);
  const isPerson = model === undefined && plan === undefined;
  if (model !== undefined && plan !== undefined) refuseUsage("fit takes either --model or --plan.");
  if (!isPerson && options.layout !== undefined)
    refuseUsage("--layout takes no --model or --plan.");
  if (overlay !== undefined)
    known(overlay, { file: 1, frame: 1, hide: 1, azimuthDeg: 1, elevationDeg: 1 }, "overlay");
  if (overlay && model === undefined) refuseUsage("--overlay needs --model.");
  check.callbacks({ onProgress });
  for (const key of ["solving", "planning"] as const)
    check.object(options[key] === undefined ? {} : options[key], key);
  if (Number(options.solving?.maxIterations) > MAX_SOLVER_ITERATIONS)
    refuseUsage(`--iterations must be from 0 to ${MAX_SOLVER_ITERATIONS}.`);
  const outputs = wantedOutputs(options);
  await init();
  const body = isPerson
    ? personBody(options)
    : model === undefined
      ? fileBody(plan!, options)
      : packBody(checkedPath(model, "model"), options);
  checkApart(outputs, [checkedPath(input, "input"), ...body.inputs]);
  checkOutputs(outputs, options.force);
  const bytes = readInput(input);
  const read = await namingFileLater(input, () => readAnyRecording(bytes, isPerson, options));
  const recording = withOptions(read, options, body);
  let fps = options.fps ?? read.fps;
  if ((overlay?.frame ?? 0) >= read.frameCount)
    refuseUsage(`--frame must be below ${read.frameCount}, the count of frames.`);
  const solving = {
    ...options.solving,
    onProgress: (done: number) => onProgress?.(done, read.frameCount),
  };
  const fit = asUsage(() => namingFile(input, () => body.fit(recording, solving, fps)));
  if (isPerson) fps ??= 1 / fit.clip!.frameTime;

  const makers: Partial<
    Record<Output["kind"], () => Promise<Uint8Array | string> | Uint8Array | string>
  > = {
    fit: () => fly.writeFit(fit, { fps }),
    table: () => fitCsv(fit, fps),
    "BVH file": () => fitBvh(fit, fps),
    plan: () => markedText(JSON.stringify(fit.plan, null, 1)),
    plot: () => markedText(fitSvg(fit, fps)),
    overlay: async () =>
      markedPng(
        await (await import("./picture.js")).fitPicture(body.pack!, recording, fit, overlay!),
      ),
  };
  // All are made before any is written, so that a failure leaves no half of a result.
  const contents = [];
  for (const { kind } of outputs) contents.push(await makers[kind]!());
  for (const [at, { path }] of outputs.entries()) await writeOutput(path, contents[at]);
  const own = [...read.warnings, ...fit.warnings].map((each) => namedWarning(input, each));
  const unknownAngles = extremesOf(fit.angles, fit.frameCount).filter((extremes) =>
    extremes.every(Number.isNaN),
  ).length;
  return { fit, unknownAngles, warnings: [...body.warnings, ...own] };
}
