import { SingleBar } from "cli-progress";

import { MarrowError } from "../core/error.js";
import { chosen, table } from "../ik/fly/fields.js";
import * as fly from "../ik/fly/index.js";
import { resolveModel } from "../ik/fly/model.js";
import { blaming, parseTable } from "../ik/fly/pack-files.js";
import { contentOf } from "../ik/fly/pack.js";
import { init, writeBodyPlan } from "../ik/index.js";
import { identityOf, namingFile, readInput, writeOutput } from "../node/files.js";
import { openFlyPack } from "../node/fly-pack.js";
import { type FitSettings, fitSettings } from "./fit-flags.js";
import { fitCsv, fitNpz, fitSvg } from "./fit-tables.js";
import { complain, counted, say, UsageError, warn } from "./terminal.js";

export { help } from "./fit-flags.js";

/** What is fitted: a pack, a plan or a skeleton. */
interface Body {
  /** The files that it was read from. */
  inputs: string[];
  /** For a recording that names none. */
  pointNames?: string[];
  pack?: fly.FlyPack;
  fit(recording: fly.Recording, options: fly.KeypointFitOptions): fly.KeypointFit;
}

/** A name that the user typed, and that the pack or the recording does not have. */
function asUsage<T>(work: () => T): T {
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
    const { bounds, markers } = table(content.ik ?? content, "ik") as fly.FlyModelOptions;
    if (!bounds && !markers) throw new MarrowError("bad-argument", "it has no bounds or markers.");
    resolveModel(contentOf(pack), { ...planning, bounds, markers });
    return { bounds, markers };
  };
  return blaming(path, read, "bad-overrides");
}

function packBody(folder: string, { flags, planning, picture }: FitSettings): Body {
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
  asUsage(() =>
    namingFile(folder, () => resolveModel(contentOf(pack), { ...planning, ...overrides })),
  );
  return {
    inputs: inputs.concat(flags.overrides ?? []),
    pointNames: pack.skeleton.pointNames,
    pack,
    fit: (recording, options) =>
      fly.fitFly(pack, recording, { ...options, ...planning, ...overrides }),
  };
}

function planBody(path: string): Body {
  const bytes = readInput(path);
  const plan = namingFile(path, () => writeBodyPlan(bytes));
  return {
    inputs: [path],
    fit: (recording, options) => fly.fitRecording(plan, recording, options),
  };
}

function checkOutputs({ input, out, flags }: FitSettings, body: Body): void {
  // Many file systems take two such spellings for one name.
  const keyOf = (path: string): string => identityOf(path).normalize().toLowerCase();
  const taken = new Set([input, ...body.inputs].map(keyOf));
  for (const path of [out, flags["plan-out"], flags.plot, flags.overlay]) {
    if (path === undefined || taken.size < taken.add(keyOf(path)).size) continue;
    throw new UsageError(`the output ${path} would replace an input or another output.`);
  }
}

function withAbsent(recording: fly.Recording, names: string[], body: Body): fly.Recording {
  const all = recording.pointNames ?? body.pointNames ?? [];
  const lost = asUsage(() => chosen(names, "--absent", all));
  const absent = Uint8Array.from(recording.absent ?? all.map(() => 0));
  return {
    ...recording,
    absent: absent.map((was, i) => was || +lost.includes(all[i % all.length])),
  };
}

/** A bar on a terminal. A log gets a line every few seconds, and none from a quick fit. */
function withProgress<T>(frames: number, work: (onProgress: (done: number) => void) => T): T {
  const bar = new SingleBar({
    format: "[{bar}] {value}/{total} frames",
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
  });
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
  say(`  converged: ${counted(converged, "frame")}`);
  const sizes = Object.entries(fit.chainScales).map(([name, size]) => `, ${name} ${short(size)}`);
  if (isPack) say(`  size beside the model: body ${short(fit.bodyScale)}${sizes.join("")}`);
}

export async function run(args: string[]): Promise<void> {
  const settings = fitSettings(args);
  const { input, out, flags, fps, absent, solving, picture } = settings;
  await init();
  const body = flags.model === undefined ? planBody(flags.plan!) : packBody(flags.model, settings);
  checkOutputs(settings, body);
  const bytes = readInput(input);
  const read = namingFile(input, () => fly.readRecording(bytes));
  const recording = absent ? withAbsent(read, absent, body) : read;
  if (picture.frame >= read.frameCount) {
    throw new UsageError(`--frame must be below ${read.frameCount}, the count of frames.`);
  }
  const fit = withProgress(read.frameCount, (onProgress) =>
    asUsage(() => namingFile(input, () => body.fit(recording, { ...solving, onProgress }))),
  );

  // All are made before any is written, so that a failure leaves no half of a result.
  const outputs = new Map<string, Uint8Array | string>();
  outputs.set(out, settings.format === "csv" ? fitCsv(fit, fps) : fitNpz(fit, fps));
  if (flags["plan-out"] !== undefined) {
    outputs.set(flags["plan-out"], `${JSON.stringify(fit.plan, null, 1)}\n`);
  }
  if (flags.plot !== undefined) outputs.set(flags.plot, fitSvg(fit, fps));
  if (flags.overlay !== undefined && body.pack) {
    const { fitPicture } = await import("./fit-picture.js");
    outputs.set(flags.overlay, await fitPicture(body.pack, recording, fit, picture));
  }
  for (const [path, content] of outputs) writeOutput(path, content);
  warn(input, [...read.warnings, ...fit.warnings]);
  describe(fit, out, body.pack !== undefined);
}
