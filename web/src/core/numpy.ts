import * as check from "./checks.js";
import { core } from "./native.js";
import {
  fromRawArray,
  type NdArray,
  type NdArrayInput,
  rawMembers,
  toRawArray,
} from "./raw-array.js";

export interface NpzMemberInfo {
  name: string;
  /** numpy's name for the type or, for a skipped member, its code in the file. */
  dtype: string;
  shape: number[];
  /** Python objects, records and dates are never read. */
  skipped: boolean;
}

export function readNpy(bytes: check.Bytes): NdArray {
  return fromRawArray(core.api.readNpy(check.bytes(bytes, "bytes")));
}

/** The same bytes as `numpy.save`. */
export function writeNpy(array: NdArrayInput): Uint8Array {
  return core.api.writeNpy(toRawArray(array, "array"));
}

/** Every array of an npz, by name. Members that hold Python objects are left out. */
export function readNpz(bytes: check.Bytes): Record<string, NdArray> {
  const members = core.api.readNpz(check.bytes(bytes, "bytes"), true);
  return Object.fromEntries(
    members.flatMap(({ name, array }) => (array ? [[name, fromRawArray(array)]] : [])),
  );
}

/** What an npz holds, skipped members too. It checks every member as `readNpz` does. */
export function listNpz(bytes: check.Bytes): NpzMemberInfo[] {
  const members = core.api.readNpz(check.bytes(bytes, "bytes"), false);
  return members.map((member) => ({ ...member, shape: Array.from(member.shape) }));
}

/** As `numpy.savez`. `compressNpz`, in the tools entry, deflates the result. */
export function writeNpz(members: Record<string, NdArrayInput>): Uint8Array {
  return core.api.writeNpz(rawMembers(members), true);
}
