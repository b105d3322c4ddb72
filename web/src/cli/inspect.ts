import type { NpzMemberInfo, RoleEvidence } from "marrow-motion";
import type { Summary } from "marrow-motion/io";
import { inspectFile } from "marrow-motion/node";

import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { parseFlags, say, UsageError, warn } from "./terminal.js";

export const help = `marrow inspect FILE [options]

Checks any file that convert reads, or an npz, npy or camera.json, and says what it holds and what
was detected.

  --json                       print one JSON object
${READING_HELP}

These override what is detected in a motion, and --bone-map also in a character:

${SOURCE_HELP}`;

const FLAGS = { ...READING_FLAGS, ...SOURCE_FLAGS, json: { type: "boolean" } } as const;

function show(value: unknown): string {
  if (Array.isArray(value)) return value.map(show).join(", ");
  return String(typeof value === "number" ? Number(value.toPrecision(7)) : value);
}

function print({ members = [], boneMap, evidence, ...summary }: Summary): void {
  for (const [key, value] of Object.entries(summary)) {
    if (value === null || value === undefined || key === "parents" || key === "warnings") continue;
    if (Array.isArray(value) && value.length === 0) continue;
    say(`${key.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`).padEnd(16)}${show(value)}`);
  }
  if (boneMap) say("bone map");
  for (const [role, bone] of Object.entries(boneMap ?? {})) {
    const own = (evidence as Partial<Record<string, RoleEvidence>>)[role];
    const why = own ? `  ${own.confidence.toFixed(2)} (${own.reasons.join(", ")})` : "";
    say(`  ${role.padEnd(26)}${show(bone).padEnd(own ? 30 : 0)}${why}`);
  }
  for (const { name, dtype, shape, skipped } of members as NpzMemberInfo[]) {
    say(
      `  ${name.padEnd(32)}${dtype.padEnd(10)}(${shape.join(", ")})${skipped ? "  skipped" : ""}`,
    );
  }
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (positionals.length !== 1) throw new UsageError("inspect needs one file.");
  const [path] = positionals;
  const summary = await inspectFile(path, {
    ...readingOptions(flags),
    ...sourceOptions(flags),
    clip: flags.clip,
  });
  if (flags.json) {
    console.log(JSON.stringify(summary, null, 2));
  } else {
    print(summary);
    warn(path, summary.warnings);
  }
}
