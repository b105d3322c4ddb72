// What a clip knows of itself that glTF has no place for. It goes in the animation's extras, by
// name, since a tool that keeps extras may still renumber the nodes.
import type { GLTF } from "@gltf-transform/core";

import { ORIGINS } from "../core/analysis.js";
import type { Clip } from "../core/model.js";
import { GENERATOR } from "../core/signature.js";

const isUnique = (names: string[], name: string): boolean =>
  names.includes(name) && names.indexOf(name) === names.lastIndexOf(name);

export function notesOf({ boneMap, jointNames, origin }: Clip): Pick<GLTF.IAnimation, "extras"> {
  const roles = Object.entries(boneMap ?? {}).flatMap(
    ([role, joint]): [string, string | null][] => {
      const name = typeof joint === "number" ? jointNames[joint] : joint;
      return name === null || isUnique(jointNames, name) ? [[role, name]] : [];
    },
  );
  return {
    extras: {
      generator: GENERATOR,
      roles: Object.fromEntries(roles),
      origin: ORIGINS.find((name) => name === origin),
    },
  };
}

/** Nothing unless every bone that they name is still there. */
export function readNotes(
  { extras }: GLTF.IAnimation,
  jointNames: string[],
): Pick<Clip, "boneMap" | "origin"> | undefined {
  if (extras?.generator !== GENERATOR || !extras.roles) return;
  const roles = Object.entries(extras.roles as Record<string, string | null>);
  if (!roles.every(([, name]) => name === null || isUnique(jointNames, name))) return;
  const boneMap = Object.fromEntries(
    roles.map(([role, name]) => [role, name === null ? null : jointNames.indexOf(name)]),
  );
  return { boneMap, origin: ORIGINS.find((name) => name === extras.origin) };
}
