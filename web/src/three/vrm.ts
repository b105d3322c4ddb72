// three-vrm poses an avatar through a second, normalised skeleton, which has the world's axes at
// rest, and `vrm.update()` copies that over the raw bones. So a clip drives both.
import {
  type KeyframeTrack,
  NumberKeyframeTrack,
  Object3D,
  QuaternionKeyframeTrack,
  Vector3,
} from "three";

import { checkedMorphTracks } from "../core/checked.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { core } from "../core/native.js";
import { analyseTarget, type Retargeted } from "../core/retarget.js";
import { bonesOf, selectJoints, skeletonOf } from "../core/scene.js";
import { vrmRoles } from "../core/vrm-bones.js";
import { pathTo, timesOf, tracksOnNodes } from "./clip-to-three.js";
import type { BindEntry } from "./rest-pose.js";
import { skeletonOfNodes } from "./skeleton.js";

/** What is used of three-vrm's `VRM`. */
export interface Vrm {
  scene: Object3D;
  humanoid: {
    rawHumanBones: Record<string, { node: Object3D } | undefined>;
    rawRestPose: Record<string, { position?: number[]; rotation?: number[] } | undefined>;
  };
  lookAt?: { yaw: number; pitch: number } | null | undefined;
}

// three-vrm's names.
export const RIG = "VRMHumanoidRig";
const [NORMALISED, EXPRESSION, GAZE_PROXY] = [
  "Normalized_",
  "VRMExpression_",
  "VRMLookAtQuaternionProxy",
];
const OWN_GAZE = "MarrowGaze";
const SAME_PLACE_METRES = 1e-3;

/** Each raw bone's normalised node, by name and place, and how far the worst is from that place. */
function pairBones(
  rig: Object3D,
  nodes: Object3D[],
  target: RetargetTarget,
): { normalised: Map<number, Object3D>; misfit: number } {
  const { worlds } = core.api.restMatrices(skeletonOf(target));
  const placeOf = (bone: number): Vector3 => new Vector3().fromArray(worlds, bone * 16 + 12);
  const normalised = new Map<number, Object3D>();
  let misfit = 0;
  const pair = (node: Object3D, bone: number): void => {
    normalised.set(bone, node);
    for (const child of node.children) {
      const goal = placeOf(bone).add(child.position);
      const named = [...nodes.keys()].filter(
        (other) =>
          other > bone && !normalised.has(other) && child.name === NORMALISED + nodes[other].name,
      );
      const [nearest] = named.sort(
        (a, b) => placeOf(a).distanceTo(goal) - placeOf(b).distanceTo(goal),
      );
      if (nearest === undefined) continue;
      misfit = Math.max(misfit, placeOf(nearest).distanceTo(goal));
      pair(child, nearest);
    }
  };
  const [top] = rig.children;
  const hips = analyseTarget(target).humanoid?.boneMap.hips;
  if (top && hips !== undefined) pair(top, hips);
  return { normalised, misfit };
}

function restOf({ humanoid }: Vrm): Map<Object3D, BindEntry> {
  return new Map(
    Object.entries(humanoid.rawHumanBones).flatMap(([name, bone]) => {
      const { position, rotation } = humanoid.rawRestPose[name] ?? {};
      if (!bone || !position || !rotation) return [];
      const [x, y, z, w] = rotation;
      return [[bone.node, { x, y, z, w, position: new Vector3().fromArray(position) }]];
    }),
  );
}

/** What differs for an avatar: its roles, its rest, which need not be its bind pose, and its rig. */
export function vrmTarget(
  root: Object3D,
  nodes: Object3D[],
  bound: RetargetTarget,
  vrm: Vrm | undefined,
): { target: RetargetTarget; normalised: Map<number, Object3D> } | undefined {
  const rig = root.getObjectByName(RIG);
  if (!rig) return;
  const table = Object.entries(vrm?.humanoid.rawHumanBones ?? {}).map(
    ([name, bone]) => [name, nodes.indexOf(bone!.node)] as const,
  );
  const boneMap = vrm && vrmRoles(new Map(table.filter(([, bone]) => bone >= 0)));
  const target = { ...bound, boneMap };
  const isAtRest = pairBones(rig, nodes, target).misfit < SAME_PLACE_METRES;
  const resting = isAtRest
    ? target
    : { ...target, ...bonesOf(skeletonOfNodes(nodes, vrm && restOf(vrm))) };
  const { normalised } = pairBones(rig, nodes, resting);
  // three-vrm takes a bone between two of its own to be at rest.
  const stillBones = [...nodes.keys()].filter((bone) => !normalised.has(bone));
  return { target: { ...resting, stillBones }, normalised };
}

/** A retargeted clip on the normalised bones. */
export function normalisedTracks(
  { clip, bones }: Retargeted,
  normalised: Map<number, Object3D>,
  root: Object3D,
): KeyframeTrack[] {
  const joints = [...bones.keys()].filter((joint) => normalised.has(bones[joint]));
  if (joints.length === 0) return [];
  return tracksOnNodes(
    selectJoints(clip, joints, [1, 1, 1]),
    joints.map((joint) => normalised.get(bones[joint])),
    root,
  );
}

/** A node whose `yaw` and `pitch` are the avatar's, since a track can reach only what is in the scene. */
function gazeNode(root: Object3D, lookAt: NonNullable<Vrm["lookAt"]>): Object3D {
  const existing = root.getObjectByName(OWN_GAZE);
  if (existing) return existing;
  const node = Object.assign(new Object3D(), { name: OWN_GAZE });
  for (const key of ["yaw", "pitch"] as const) {
    Object.defineProperty(node, key, {
      get: () => lookAt[key],
      set: (degrees: number) => (lookAt[key] = degrees),
    });
  }
  root.add(node);
  return node;
}

/** A clip's expressions and gaze, for the avatar below `root`. */
export function faceTracks(clip: Clip, root: Object3D, vrm: Vrm | undefined): KeyframeTrack[] {
  const tracks: KeyframeTrack[] = checkedMorphTracks(clip).flatMap(({ mesh, name, weights }) => {
    const node = mesh === undefined && root.getObjectByName(EXPRESSION + name);
    return node
      ? new NumberKeyframeTrack(`${pathTo(node, root)}.weight`, timesOf(clip), weights)
      : [];
  });
  const { gaze } = clip;
  // Where three-vrm's own clips have their proxy, sharing it lets the two cross-fade.
  if (gaze && root.getObjectByName(GAZE_PROXY)) {
    tracks.push(
      new QuaternionKeyframeTrack(
        `${GAZE_PROXY}.quaternion`,
        timesOf(clip),
        core.api.rotationsFromGaze(gaze),
      ),
    );
  } else if (gaze && vrm?.lookAt) {
    const { name } = gazeNode(root, vrm.lookAt);
    ["yaw", "pitch"].forEach((key, column) => {
      tracks.push(
        new NumberKeyframeTrack(
          `${name}.${key}`,
          timesOf(clip),
          gaze.filter((_, at) => at % 2 === column),
        ),
      );
    });
  }
  return tracks;
}
