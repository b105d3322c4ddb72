// Which files a conversion reads and writes, and whether it may.
import { existsSync } from "node:fs";

import { MarrowError } from "../core/error.js";
import { identify } from "../io/identify.js";
import { hasFaces } from "../io/open.js";
import type { SaveFormat } from "../io/save.js";
import type { Opened } from "../io/types.js";
import { foldedName, identityOf, refuseUsage } from "./files.js";
import { isLongBvh } from "./long-bvh.js";
import type { OutputKind } from "./marks.js";
import { openBytes } from "./open-file.js";
import { checkOutputs, type Output } from "./outputs.js";
import type { Input } from "./read-motion.js";

export interface Job extends Input {
  output: string;
}

interface Request {
  format: SaveFormat;
  character?: string | undefined;
  clip?: string | number | undefined;
  mesh?: boolean | undefined;
  force?: boolean | undefined;
}

/** A file with a mesh gives a rig archive, unless a clip is asked for. */
export function outputKind(
  { format, character, clip }: Request,
  { character: own }: Pick<Opened, "character">,
): OutputKind {
  if (format === "npz") return own && hasFaces(own) && clip === undefined ? "rig archive" : "take";
  if (format === "amass") return "AMASS file";
  if (format === "bvh" || format === "vrma") return format === "bvh" ? "BVH file" : "VRM animation";
  return (character ?? own) ? "animated character" : "skeleton";
}

/** An input that cannot be read fails alone, in its turn. */
async function peek({ input, output, read }: Job): Promise<Pick<Opened, "character">> {
  try {
    const { kind } =
      existsSync(output) && !isLongBvh(input)
        ? await identify(read(), { fileName: input })
        : { kind: "" };
    return ["gltf", "fbx", "rig archive"].includes(kind) ? await openBytes(input, read(), {}) : {};
  } catch (error) {
    if (error instanceof MarrowError) return {};
    throw error;
  }
}

/** Refuses an output that would replace one of `inputs`, of which some may be no path, or another output. */
export function checkNames(jobs: Pick<Job, "input" | "output">[], inputs: unknown[]): void {
  const paths = [...jobs.map((job) => job.input), ...inputs];
  const kept = new Set(paths.filter((path) => typeof path === "string").map(identityOf));
  const writers = new Map<string, string>();
  for (const { input, output } of jobs) {
    const identity = identityOf(output);
    if (kept.has(identity)) refuseUsage(`the output ${output} would replace an input.`);
    const rival = writers.get(foldedName(identity));
    if (rival !== undefined)
      refuseUsage(`${rival} and ${input} would both be written to ${output}.`);
    writers.set(foldedName(identity), input);
  }
}

/** Refuses all the jobs if an output would replace a stranger's file. */
export async function checkJobs(jobs: Job[], request: Request): Promise<void> {
  const outputs: Output[] = [];
  for (const job of jobs)
    outputs.push({
      path: job.output,
      // Bones alone must not take the place of a character.
      kind:
        request.mesh === false
          ? "skeleton"
          : outputKind(request, request.force ? {} : await peek(job)),
    });
  checkOutputs(outputs, request.force);
}
