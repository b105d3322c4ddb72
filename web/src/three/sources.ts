// The clips in whatever a three.js loader, or `open`, returns.
import type { AnimationClip, Object3D, Skeleton } from "three";

import { withSceneSpace } from "../core/analysis.js";
import { clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Clip, ClipSource } from "../core/model.js";
import { selectJoints } from "../core/scene.js";
import { readVrmaTable, vrmRoles } from "../core/vrm-bones.js";
import { sampleAnimation, type VrmaNodes } from "./clip-from-three.js";
import { checkObject3D } from "./hierarchy.js";

interface Gltf {
  scene: Object3D;
  animations: AnimationClip[];
  parser?: { json: object; associations: Map<object, { nodes?: number } | undefined> };
}

/** What `GLTFLoader`, `FBXLoader`, `BVHLoader` or `open` gives, or Marrow's own clips. */
export type MotionSource =
  | Gltf
  | Object3D
  | { skeleton: Skeleton; clip: AnimationClip }
  | { clips: Clip[] }
  | ClipSource
  | ClipSource[];

function vrmaNodes({ parser }: Gltf): VrmaNodes | undefined {
  const table = parser && readVrmaTable(parser.json);
  if (!table) return;
  const objects = new Map(
    Array.from(parser.associations, ([object, at]) => [at?.nodes, object as Object3D]),
  );
  const found = (nodes: Map<string, number>): [string, Object3D][] =>
    [...nodes].flatMap(([name, node]) => (objects.has(node) ? [[name, objects.get(node)!]] : []));
  return {
    bones: new Map(found(table.bones)),
    expressions: new Map(found(table.expressions).map(([name, node]) => [node, name])),
    gaze: table.gaze === undefined ? undefined : objects.get(table.gaze),
  };
}

function sceneClips(root: Object3D, animations: AnimationClip[], vrma?: VrmaNodes): Clip[] {
  checkObject3D(root, "source");
  if (!Array.isArray(animations)) check.refuse("source.animations", "an array", animations);
  // Exporters leave an empty take beside the real one.
  return animations
    .filter((animation) => animation?.tracks?.length !== 0)
    .map((animation) => {
      const { clip, joints } = sampleAnimation(animation, root, { fromRest: true, vrma });
      const table =
        vrma && new Map(Array.from(vrma.bones, ([name, node]) => [name, joints.indexOf(node)]));
      return withSceneSpace(table ? { ...clip, boneMap: vrmRoles(table) } : clip);
    });
}

/** BVH rests unturned, and `BVHLoader` makes a bone of each End Site. */
function bvhClip({ bones }: Skeleton, animation: AnimationClip): Clip {
  const { clip } = sampleAnimation(animation, bones?.[0], {});
  const isSite = (joint: number): boolean => clip.jointNames[joint] === "ENDSITE";
  const all = [...clip.parents.keys()];
  const sites = all.filter(isSite);
  const withSites = {
    ...clip,
    restRotations: undefined,
    endSiteParents: Int32Array.from(sites, (site) => clip.parents[site]),
    endSiteOffsets: Float64Array.from(
      sites.flatMap((site) => [...clip.offsets.subarray(site * 3, site * 3 + 3)]),
    ),
  };
  return {
    ...selectJoints(
      withSites,
      all.filter((joint) => !isSite(joint)),
      [1, 1, 1],
    ),
    name: clip.name,
  };
}

function allClips(source: MotionSource): Clip[] {
  if (Array.isArray(source)) return Array.from(source, clipOf);
  const given = check.object(source, "source");
  if ("isObject3D" in given) return sceneClips(given, given.animations);
  if ("scene" in given) return sceneClips(given.scene, given.animations, vrmaNodes(given));
  if ("clips" in given) return allClips(Array.isArray(given.clips) ? given.clips : []);
  const { skeleton, clip } = given as { skeleton?: Skeleton; clip: AnimationClip };
  return [skeleton?.bones ? bvhClip(skeleton, clip) : clipOf(given as ClipSource)];
}

export function clipsOf(source: MotionSource): Clip[] {
  const clips = allClips(source);
  if (clips.length > 0) return clips;
  throw new MarrowError(
    "no-clip",
    "the source has no animation. Pass all that its loader gave, not only its scene.",
  );
}
