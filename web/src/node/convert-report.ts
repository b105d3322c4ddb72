import * as fs from "node:fs";
import { dirname } from "node:path";

import type { MarrowError } from "../core/error.js";
import { picked } from "../core/options.js";
import { GENERATOR } from "../core/signature.js";
import type { Converted, ConvertedClip, ConvertOptions } from "./convert-options.js";
import { checkedPath, writing } from "./files.js";
import { checkOutputs } from "./outputs.js";

/** What became of one file. One is `skipped` if its output was there, and `passed over` if it is no input. */
export type ConvertResult =
  | ({ status: "converted" } & Converted)
  | { status: "failed"; input: string; output: string; error: MarrowError }
  | { status: "skipped"; input: string; output: string }
  | { status: "passed over"; input: string; reason: string };

function clipRecord({ source, report, ...clip }: ConvertedClip): object {
  const space = {
    units: 1,
    metresPerUnit: 1,
    upAxis: 1,
    facing: 1,
    floorHeight: 1,
    restPose: 1,
  } as const;
  return {
    ...picked(clip, {
      name: 1,
      frameCount: 1,
      fps: 1,
      speed: 1,
      cycle: 1,
      glitchFrames: 1,
      mendedFrames: 1,
    }),
    detected: source && {
      ...picked(source, space),
      confidence: source.confidence,
      boneMap: source.humanoid?.boneMap,
    },
    worst: report?.worst,
  };
}

/** The file of `--report`, if there is one. Each line is written as its input is done. */
export class ConvertReport {
  /** Its own output, for checking names. */
  readonly jobs: { input: string; output: string }[];
  #isStarted = false;

  constructor({ report, force }: ConvertOptions) {
    this.jobs =
      report === undefined ? [] : [{ input: "the report", output: checkedPath(report, "report") }];
    checkOutputs(
      this.jobs.map(({ output }) => ({ path: output, kind: "report" })),
      force,
    );
  }

  add(result: ConvertResult): void {
    const path = this.jobs[0]?.output;
    if (path === undefined) return;
    const record = {
      generator: GENERATOR,
      ...picked(result as Converted & { status: string; reason?: string }, {
        status: 1,
        input: 1,
        output: 1,
        reason: 1,
        format: 1,
        warnings: 1,
      }),
      ...("error" in result && {
        error: { code: result.error.code, message: result.error.message },
      }),
      ...("clips" in result && { clips: result.clips.map(clipRecord) }),
    };
    writing(path, () => {
      if (!this.#isStarted) fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, `${JSON.stringify(record)}\n`, { flag: this.#isStarted ? "a" : "w" });
    });
    this.#isStarted = true;
  }
}
