import * as check from "../core/checks.js";
import { rawMembers } from "../core/raw-array.js";
import { checkedTake } from "../core/take.js";
import type { Take } from "../core/types.js";
import { wasm } from "./conventions.js";
import { withPlainErrors } from "./plain-errors.js";
import { type NpzMember, takeMembers } from "./take-members.js";

export type { NpzMember };

function checkedMember(name: string, member: NpzMember): NpzMember {
  if (!/^[a-z\d][\w.-]*$/i.test(name)) {
    check.refuse("a member's name", 'a letter or digit, then those or "_.-"', name);
  }
  const { data, shape } = check.object(member, name);
  const type = check.typedArrayName(data);
  if (type !== "Float32Array" && type !== "Int32Array") {
    check.refuse(`${name}.data`, "a Float32Array or an Int32Array", data);
  }
  if (!Array.isArray(shape)) check.refuse(`${name}.shape`, "an array", shape);
  const bad = data.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) check.finite(data[bad], `${name}[${bad}]`);
  return { data, shape };
}

/** Leaves `path` whole or as it was. Failures are Node's own, as in CozyClay. */
function replaceFile(path: string | URL, bytes: Uint8Array): void {
  // Asked for here, so that a browser can import this module.
  const fs = process.getBuiltinModule("node:fs");
  const { fileURLToPath } = process.getBuiltinModule("node:url");
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  // A pipe or a device can only be written through.
  if (existing && !existing.isFile()) return fs.writeFileSync(path, bytes);
  const named = path instanceof URL ? fileURLToPath(path) : path;
  const target = existing ? fs.realpathSync(named) : named;
  const temporary = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    fs.writeFileSync(temporary, bytes, { mode: existing?.mode });
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Writes an uncompressed npz. Node only. */
export function writeNpz(path: string | URL, arrays: Record<string, NpzMember>): void {
  const archive = withPlainErrors("writeNpz", () => {
    const members = Object.entries(arrays).map(
      ([name, member]) => [name, checkedMember(name, member)] as const,
    );
    if (members.length === 0) check.refuse("the number of members", "at least 1", 0);
    return wasm().writeNpz(rawMembers(Object.fromEntries(members)), false);
  });
  replaceFile(path, archive);
}

/** The members for `writeNpz`. Scales of 1 are left out. */
export function motionArraysToNpzMembers(motion: Take): Record<string, NpzMember> {
  return withPlainErrors("motionArraysToNpzMembers", () => {
    const take = checkedTake(motion);
    check.integer(take.fps, "take.fps", 1);
    for (const key of ["rotMats", "rootPos", "posedJoints", "boneScale"] as const) {
      if (key in take && check.typedArrayName(take[key]) !== "Float32Array") {
        check.refuse(`take.${key}`, "a Float32Array", take[key]);
      }
    }
    take.boneScale?.forEach((factor, j) => check.positive(factor, `take.boneScale[${j}]`));
    if (take.boneScale?.every((factor) => factor === 1)) delete take.boneScale;
    return takeMembers(take);
  });
}
