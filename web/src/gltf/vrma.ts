import type { GLTF } from "@gltf-transform/core";

import type { ClipAnalysis } from "../core/analysis.js";
import { checkedMorphTracks, NO_END_SITES } from "../core/checked.js";
import * as check from "../core/checks.js";
import { restClip } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip, ClipSource, Skeleton } from "../core/model.js";
import { core } from "../core/native.js";
import { known } from "../core/options.js";
import { type Cleanup, CONVERSION_OPTIONS, retarget } from "../core/retarget.js";
import { bonesOf, selectJoints, skeletonOf } from "../core/scene.js";
import type { CleanupReport } from "../core/types.js";
import {
  EYES,
  readVrmBones,
  standardBones,
  VRMA_EXTENSION,
  type VrmBones,
  vrmRoles,
} from "../core/vrm-bones.js";
import { type Channel, checkedName, jointChannels } from "./animation.js";
import { ContainerBuilder, emptyContainer } from "./container.js";
import { jointNodes, rootsOf } from "./joint-nodes.js";
import { checkedCharacter, type GltfCharacter } from "./read-character.js";
import type { GlbOptions } from "./skeleton-glb.js";
import { isPreset } from "./vrm-face.js";
import { addAnimations } from "./write-animations.js";

export interface VrmaOptions extends GlbOptions {
  cleanup?: Cleanup | undefined;
  /** A VRM whose bones and proportions to fit, so that its feet stay planted. */
  character?: GltfCharacter | undefined;
}

/** A T-pose that faces +Z, with the world's axes. */
interface Figure extends Skeleton {
  /** Joints by VRM's names. */
  bones: VrmBones;
  soleHeight: number | undefined;
}

function standardFigure(): Figure {
  const table = standardBones();
  const jointNames = table.map(({ name }) => name);
  return {
    ...NO_END_SITES,
    jointNames,
    parents: Int32Array.from(table, ({ parent = "" }) => jointNames.indexOf(parent)),
    offsets: Float64Array.from(table.flatMap(({ offset }) => offset)),
    bones: new Map(jointNames.map((name, joint) => [name, joint])),
    soleHeight: 0,
  };
}

function figureOf(character: GltfCharacter): Figure {
  const { container, boneNodes, boneParents, soleHeight } = checkedCharacter(character);
  const vrm = readVrmBones(container.json);
  if (!vrm) throw new MarrowError("not-vrm", "a VRMA can be fitted only to a VRM character.");
  const table = [...vrm.bones].filter(([name]) => !EYES.includes(name));
  const names = new Map(table.map(([name, node]) => [boneNodes.indexOf(node), name]));
  // The bones beyond the table's hands and feet show their shape, which the soles are placed by.
  const ends = new Set([...names.keys()].filter((bone) => /(Hand|Foot)$/.test(names.get(bone)!)));
  boneParents.forEach((parent, bone) => ends.has(parent) && ends.add(bone));
  const kept = [...boneParents.keys()].filter((bone) => names.has(bone) || ends.has(bone));
  // VRM 0.x faces -Z.
  const turn = vrm.version === "0.x" ? -1 : 1;
  const { parents, offsets } = selectJoints(restClip(skeletonOf(character)), kept, [turn, 1, turn]);
  return {
    ...NO_END_SITES,
    jointNames: kept.map((bone) => names.get(bone) ?? character.boneNames[bone]),
    parents,
    offsets,
    bones: new Map([...names].map(([bone, name]) => [name, kept.indexOf(bone)])),
    soleHeight,
  };
}

/** Adds a node for each expression and for the gaze, and gives their tables and channels. */
function addFace(nodes: GLTF.INode[], clip: Clip): { tables: object; channels: Channel[] } {
  const channels: Channel[] = [];
  const add = (name: string, path: Channel["path"], values: Float32Array): { node: number } => {
    channels.push({ node: nodes.length, path, values });
    return { node: nodes.push({ name }) - 1 };
  };
  const entries = checkedMorphTracks(clip)
    .filter(({ mesh }) => mesh === undefined)
    .map(
      ({ name, weights }) =>
        [
          name,
          add(
            name,
            "translation",
            new Float32Array(weights.length * 3).map((_, at) => (at % 3 ? 0 : weights[at / 3])),
          ),
        ] as const,
    );
  const [preset, custom] = [true, false].map((wanted) =>
    Object.fromEntries(entries.filter(([name]) => isPreset(name) === wanted)),
  );
  const gaze =
    clip.gaze &&
    core.api.rotationsFromGaze(check.numbers(clip.gaze, "clip.gaze", clip.frameCount * 2));
  const lookAt = gaze && add("lookAt", "rotation", Float32Array.from(gaze));
  return {
    tables: { ...(entries.length > 0 && { expressions: { preset, custom } }), lookAt },
    channels,
  };
}

/** A humanoid clip as a VRM animation, which plays on any VRM. */
export function clipToVrma(
  given: ClipSource,
  options: VrmaOptions = {},
): { bytes: Uint8Array; source: ClipAnalysis; report: CleanupReport; warnings: Warning[] } {
  const { name, character, ...retargeting } = known(options, {
    ...CONVERSION_OPTIONS,
    name: 1,
    character: 1,
  });
  const figure = character === undefined ? standardFigure() : figureOf(character);
  const target = {
    ...bonesOf(figure),
    soleHeight: figure.soleHeight,
    boneMap: vrmRoles(figure.bones),
  };
  // Only the avatar itself has a mesh for clean-up to go by.
  const made = retarget(given, character ?? target, retargeting);
  const { source, report, warnings } = made;
  const { clip, bones } = character ? retarget(made, target, { cleanup: "none" }) : made;

  const nodes = jointNodes(figure);
  const face = addFace(nodes, clip);
  const humanBones = Object.fromEntries([...figure.bones].map(([bone, node]) => [bone, { node }]));
  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, {
    extensionsUsed: [VRMA_EXTENSION],
    extensions: {
      [VRMA_EXTENSION]: { specVersion: "1.0", humanoid: { humanBones }, ...face.tables },
    },
    scene: 0,
    scenes: [{ nodes: [...rootsOf(figure), ...face.channels.map(({ node }) => node)] }],
    nodes,
  });
  const channels = [...jointChannels(builder.json, clip, [...bones]), ...face.channels];
  const animation = {
    name: checkedName(name === undefined ? clip.name : name),
    clip: { ...clip, boneMap: undefined },
    channels,
  };
  addAnimations(builder, [animation], { keepsRest: true });
  return { bytes: builder.toGlb(), source, report, warnings };
}
