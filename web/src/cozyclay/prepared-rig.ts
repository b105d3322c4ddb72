import type { Object3D, SkinnedMesh } from "three";

import {
  type BindEntry,
  isBone,
  nodesBelow,
  notedBindPose,
  restMatrices,
} from "../three/rest-pose.js";
import { warnOnce } from "./conventions.js";
import { type Posing, studioWasm } from "./native.js";

type BindPose = Map<Object3D, BindEntry>;
type Rest = Required<BindEntry>;

/** All of it is JavaScript's, so it goes when the rig does. */
export interface PreparedRig {
  posing: Posing;
  /** The bone that each cskel27 joint drives. */
  bones: (Object3D | null)[];
  /** The bones that playback writes, in the order of the wasm's moves. */
  moved: Object3D[];
  /** Where playback last put `moved[0]`: its position, then its quaternion. */
  lastMove: Float64Array;

  rests: Map<Object3D, Rest>;
  noted: BindPose | undefined;
  /** The nodes from the rig down to `moved`, each with the parent that it had. */
  links: { node: Object3D; parent: Object3D | null }[];
}

const prepared = new WeakMap<Object3D, PreparedRig>();
/** Rest poses by bone order, under the `boneInverses` that a rig and its clones share. */
const familyRests = new WeakMap<object, { name: string; rest: Rest }[]>();

function familyOf(rig: Object3D): object | undefined {
  const mesh = rig.getObjectByProperty("isSkinnedMesh", true) as SkinnedMesh | undefined;
  return mesh?.skeleton?.boneInverses;
}

function copyOf({ x, y, z, w }: BindEntry, at: Rest["position"]): Rest {
  return { x, y, z, w, position: { x: at.x, y: at.y, z: at.z } };
}

/** A `poseBind` that was primed after playback began holds a frame of a take, not the rest pose. */
function holdsLastMove(noted: BindPose | undefined, { moved, lastMove }: PreparedRig): boolean {
  const entry = noted?.get(moved[0]);
  if (!entry?.position) return false;
  const { x, y, z } = entry.position;
  return [x, y, z, entry.x, entry.y, entry.z, entry.w].every((value, i) => value === lastMove[i]);
}

/** Each bone at rest: by `poseBind`, else as known before it was posed, else as it stands. */
function findRests(rig: Object3D, bones: Object3D[], before?: PreparedRig): Map<Object3D, Rest> {
  const noted = notedBindPose(rig);
  const trusted = before && holdsLastMove(noted, before) ? undefined : noted;
  const family = familyOf(rig);
  // Cloning empties poseBind, and the original may have been in mid-take.
  const inherited = family && rig.userData.poseBind && !noted ? familyRests.get(family) : undefined;
  const rests = new Map<Object3D, Rest>();
  bones.forEach((bone, i) => {
    const known =
      before?.rests.get(bone) ??
      (inherited?.[i]?.name === bone.name ? inherited[i].rest : undefined) ??
      copyOf(bone.quaternion, bone.position);
    const entry = trusted?.get(bone);
    rests.set(bone, entry ? copyOf(entry, entry.position ?? known.position) : known);
  });
  if (family && trusted) {
    familyRests.set(
      family,
      Array.from(rests, ([{ name }, rest]) => ({ name, rest })),
    );
  }
  return rests;
}

function prepare(rig: Object3D, before?: PreparedRig): PreparedRig {
  const { nodes, parents } = nodesBelow(rig, isBone);
  const rests = findRests(rig, nodes.filter(isBone), before);
  // The wasm wants one node at least, so the rig itself comes last, with no name to be found by.
  const posing = studioWasm().derivePosing({
    boneNames: [...nodes.map((node) => (isBone(node) ? String(node.name) : "")), ""],
    boneParents: [...parents, -1],
    restMatrices: [...restMatrices(nodes, rests), ...rig.matrix.clone().identity().elements],
  });
  warnOnce(posing.warnings);
  const bones = posing.joints.map(({ bone }) => (bone < 0 ? null : nodes[bone]));
  const moved = [...bones.filter((bone) => bone !== null), ...posing.leaves.map((i) => nodes[i])];
  const chain = nodesBelow(rig, (node) => moved.includes(node)).nodes;
  return {
    posing,
    bones,
    moved,
    lastMove: before?.lastMove ?? new Float64Array(7).fill(NaN),
    rests,
    noted: notedBindPose(rig),
    links: chain.map((node) => ({ node, parent: node.parent })),
  };
}

function stillFits({ noted, links }: PreparedRig, rig: Object3D): boolean {
  // A rig with nothing to move may be a group whose body has yet to load.
  if (noted !== notedBindPose(rig) || links.length === 0) return false;
  for (let i = 0; i < links.length; i++) {
    if (links[i].node.parent !== links[i].parent) return false;
  }
  return true;
}

/** Prepares a rig on first use, and again once its `poseBind` or its bones are exchanged. */
export function preparedRig(rig: Object3D): PreparedRig {
  const before = prepared.get(rig);
  if (before && stillFits(before, rig)) return before;
  const fresh = prepare(rig, before);
  prepared.set(rig, fresh);
  return fresh;
}
