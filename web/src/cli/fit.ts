import type { Vec3 } from "../core/index.js";
import { chosen } from "../ik/fly/fields.js";
import * as fly from "../ik/fly/index.js";
import { fitToClip, init } from "../ik/index.js";
import { writeFit } from "../ik/fly/write-fit.js";
import { foldedName, identityOf, namingFile, readInput } from "../node/files.js";
import * as tools from "../tools/index.js";
import { asUsage, type Body, type BodyFit, fileBody, packBody } from "./fit-bodies.js";
import { type FitSettings, fitSettings } from "./fit-flags.js";
import { extremesOf } from "./fit-plot.js";
import { fitCsv, fitSvg } from "./fit-tables.js";
import { markedPng, markedText } from "./marks.js";
import { checkOutputs, type Output, writeOutput } from "./outputs.js";
import { progressBar } from "./progress-bar.js";
import { complain, counted, say, UsageError, warn } from "./terminal.js";

export { help } from "./fit-flags.js";

function outputsOf({ input, out, format, flags }: FitSettings, body: Body): Output[] {
  const keyOf = (path: string): string => foldedName(identityOf(path));
  const taken = new Set([input, ...body.inputs].map(keyOf));
  const wanted = [
    [out, ({ npz: "fit", csv: "table", bvh: "BVH file" } as const)[format]],
    [flags["plan-out"], "plan"],
    [flags.plot, "plot"],
    [flags.overlay, "overlay"],
  ] as const;
  return wanted.flatMap(([path, kind]) => {
    if (path === undefined) return [];
    if (taken.size < taken.add(keyOf(path)).size) return { path, kind };
    throw new UsageError(`the output ${path} would replace an input or another output.`);
  });
}

function withFlags(read: fly.Recording, settings: FitSettings, body: Body): fly.Recording {
  const { pointNames = read.pointNames } = settings;
  const count = read.points.length / read.frameCount / 3;
  if (pointNames && pointNames.length !== count) {
    throw new UsageError(`--point-names has ${pointNames.length} names, for ${count} points.`);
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

/** A bar on a terminal. A log gets a line every few seconds, and none from a quick fit. */
function withProgress<T>(frames: number, work: (onProgress: (done: number) => void) => T): T {
  const bar = progressBar({ format: "[{bar}] {value}/{total} frames" });
  let lastLine = Date.now();
  bar.start(frames, 0);
  try {
    return work((done) => {
      bar.update(done);
      if (process.stderr.isTTY || Date.now() - lastLine < 2000) return;
      lastLine = Date.now();
      complain(`${done}/${frames} frames`);
    });
  } finally {
    bar.stop();
  }
}

function describe(fit: fly.KeypointFit, out: string, isPack: boolean): void {
  const short = (value: number): number => Number(value.toPrecision(4));
  const converged = fit.converged.reduce((sum, flag) => sum + flag, 0);
  say(`${out}: ${counted(fit.frameCount, "frame")}, ${counted(fit.angleNames.length, "angle")}`);
  say(`  residual: ${short(fit.residual)} (the median distance, in the recording's units)`);
  if (fit.converged.length > 0) say(`  converged: ${counted(converged, "frame")}`);
  const runs = extremesOf(fit.angles, fit.frameCount);
  const unknown = runs.filter((extremes) => extremes.every(Number.isNaN)).length;
  if (unknown > 0) say(`  NaN in every frame, for want of points: ${counted(unknown, "angle")}`);
  const sizes = Object.entries(fit.chainScales).map(([name, size]) => `, ${name} ${short(size)}`);
  if (isPack) say(`  size beside the model: body ${short(fit.bodyScale)}${sizes.join("")}`);
}

export async function run(args: string[]): Promise<void> {
  const settings = fitSettings(args);
  const { input, out, flags, format, solving, picture } = settings;
  await init();
  const body =
    flags.model === undefined ? fileBody(flags.plan!, settings) : packBody(flags.model, settings);
  checkOutputs(outputsOf(settings, body), flags.force);
  const bytes = readInput(input);
  const read = namingFile(input, () => fly.readRecording(bytes));
  const recording = withFlags(read, settings, body);
  const fps = settings.fps ?? read.fps;
  if (picture.frame >= read.frameCount) {
    throw new UsageError(`--frame must be below ${read.frameCount}, the count of frames.`);
  }
  const fit = withProgress(read.frameCount, (onProgress) =>
    asUsage(() => namingFile(input, () => body.fit(recording, { ...solving, onProgress }, fps))),
  );

  // All are made before any is written, so that a failure leaves no half of a result.
  const outputs = new Map<string, Uint8Array | string>();
  outputs.set(
    out,
    format === "npz"
      ? writeFit(fit, { fps })
      : await { csv: fitCsv, bvh: fitBvh }[format](fit, fps),
  );
  if (flags["plan-out"] !== undefined) {
    outputs.set(flags["plan-out"], markedText(JSON.stringify(fit.plan, null, 1)));
  }
  if (flags.plot !== undefined) outputs.set(flags.plot, markedText(fitSvg(fit, fps)));
  if (flags.overlay !== undefined && body.pack) {
    const { fitPicture } = await import("./fit-picture.js");
    outputs.set(flags.overlay, markedPng(await fitPicture(body.pack, recording, fit, picture)));
  }
  for (const [path, content] of outputs) await writeOutput(path, content);
  warn(input, [...read.warnings, ...fit.warnings]);
  describe(fit, out, body.pack !== undefined);
}
