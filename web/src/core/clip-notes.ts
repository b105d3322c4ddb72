// What a clip knows of itself that glTF and FBX have no place for. It goes with the animation, by
// name, since a tool that keeps it may still renumber the nodes.
import { ORIGINS, withSceneSpace } from "./analysis.js";
import { checkedMarkers } from "./markers.js";
import type { Clip, Marker } from "./model.js";
import type { BoneMap } from "./roles.js";
import { GENERATOR } from "./signature.js";

export type Notes = Record<string, unknown>;

const isUnique = (names: string[], name: string): boolean =>
  names.includes(name) && names.indexOf(name) === names.lastIndexOf(name);

export function notesOf({ boneMap, jointNames, origin, markers, frameTime }: Clip): Notes {
  const marked = checkedMarkers(markers, NaN);
  const roles = Object.entries(boneMap ?? {}).flatMap(
    ([role, joint]): [string, string | null][] => {
      const name = typeof joint === "number" ? jointNames[joint] : joint;
      return name === null || isUnique(jointNames, name) ? [[role, name]] : [];
    },
  );
  return {
    generator: GENERATOR,
    roles: Object.fromEntries(roles),
    origin: ORIGINS.find((name) => name === origin),
    fps: Number((1 / frameTime).toPrecision(9)),
    ...(marked.length > 0 && {
      markers: marked.map(({ name, time }) => ({ name, time: Number(time.toFixed(4)) })),
    }),
  };
}

/** The rate of its frames, which keys that were thinned out no longer show. */
export function notedRate(notes: Notes | undefined): number | undefined {
  const fps = notes?.generator === GENERATOR ? notes.fps : undefined;
  return typeof fps === "number" && fps > 0 ? fps : undefined;
}

function notedMarkers(notes: Notes | undefined): Pick<Clip, "markers"> {
  if (notes?.generator !== GENERATOR || !Array.isArray(notes.markers)) return {};
  const sound = (notes.markers as Marker[]).filter(
    (marker) => typeof marker?.name === "string" && Number.isFinite(marker.time),
  );
  return { markers: sound.map(({ name, time }) => ({ name, time })) };
}

/** Nothing unless every bone that they name is still there. */
function readNotes(
  notes: Notes | undefined,
  jointNames: string[],
): Pick<Clip, "boneMap" | "origin"> | undefined {
  if (notes?.generator !== GENERATOR || !notes.roles) return;
  const roles = Object.entries(notes.roles as Record<string, string | null>);
  if (!roles.every(([, name]) => name === null || isUnique(jointNames, name))) return;
  const boneMap = Object.fromEntries(
    roles.map(([role, name]) => [role, name === null ? null : jointNames.indexOf(name)]),
  );
  return { boneMap, origin: ORIGINS.find((name) => name === notes.origin) };
}

/** What a file says of one of its clips. Of the roles, the later kind wins. */
export interface SceneFacts {
  characterRoles: BoneMap;
  notes: Notes | undefined;
  statedRoles: BoneMap | undefined;
  hasCharacter: boolean;
}

/** A scene's clip with its roles, its origin and its space. */
export function sceneClip(clip: Clip, facts: SceneFacts): Clip {
  const { characterRoles, statedRoles, hasCharacter } = facts;
  const notes = readNotes(facts.notes, clip.jointNames);
  // A role that the noted clip lacked, its character may have.
  const noted = Object.entries(notes?.boneMap ?? {}).filter(
    ([role, joint]) =>
      joint !== null || facts.notes?.isComplete === true || !(role in characterRoles),
  );
  return withSceneSpace({
    ...clip,
    ...notedMarkers(facts.notes),
    boneMap: { ...characterRoles, ...Object.fromEntries(noted), ...statedRoles },
    origin: notes?.origin ?? (hasCharacter ? "character" : "capture"),
    isPlaced: true,
  });
}
