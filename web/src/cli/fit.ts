import { type FileFit, fitFile } from "marrow-motion/node";

import { readFitFlags } from "./fit-flags.js";
import { progressBar } from "./progress-bar.js";
import { complain, counted, say } from "./terminal.js";

export { help } from "./fit-flags.js";

/** A bar on a terminal. A log gets a line every few seconds, and none from a quick fit. */
async function withProgress<T>(
  work: (onProgress: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const bar = progressBar({ format: "[{bar}] {value}/{total} frames" });
  let lastLine: number | undefined;
  try {
    return await work((done, total) => {
      if (lastLine === undefined) bar.start(total, done);
      lastLine ??= Date.now();
      bar.update(done);
      if (process.stderr.isTTY || Date.now() - lastLine < 2000) return;
      lastLine = Date.now();
      complain(`${done}/${total} frames`);
    });
  } finally {
    bar.stop();
  }
}

function describe({ fit, unknownAngles }: FileFit, out: string, isPack: boolean): void {
  const short = (value: number): number => Number(value.toPrecision(4));
  const converged = fit.converged.reduce((sum, flag) => sum + flag, 0);
  say(`${out}: ${counted(fit.frameCount, "frame")}, ${counted(fit.angleNames.length, "angle")}`);
  say(`  residual: ${short(fit.residual)} (the median distance, in the recording's units)`);
  if (fit.converged.length > 0) say(`  converged: ${counted(converged, "frame")}`);
  if (unknownAngles > 0)
    say(`  NaN in every frame, for want of points: ${counted(unknownAngles, "angle")}`);
  const sizes = Object.entries(fit.chainScales).map(([name, size]) => `, ${name} ${short(size)}`);
  if (isPack) say(`  size beside the model: body ${short(fit.bodyScale)}${sizes.join("")}`);
}

export async function run(args: string[]): Promise<void> {
  const { input, options } = readFitFlags(args);
  const result = await withProgress((onProgress) => fitFile(input, { ...options, onProgress }));
  for (const { code, message } of result.warnings) complain(`warning: ${message} [${code}]`);
  describe(result, options.out, options.model !== undefined);
}
