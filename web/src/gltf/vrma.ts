import type { ClipAnalysis } from "../core/analysis.js";
import { MarrowError, type Warning } from "../core/error.js";
import { known } from "../core/options.js";
import { type Cleanup, CONVERSION_OPTIONS, retarget } from "../core/retarget.js";
import type { CleanupReport, Clip } from "../core/types.js";
import { addAnimation, checkedName } from "./animation.js";
import { ContainerBuilder, emptyContainer, packGlb } from "./container.js";
import { jointNodes } from "./joint-nodes.js";
import { type PlainSkeleton, plainSkeleton, plainTarget } from "./plain-skeleton.js";
import { checkedCharacter, type GltfCharacter } from "./read-character.js";
import type { GlbOptions } from "./skeleton-glb.js";
import { readVrmBones, standardBones, type VrmBones, vrmRoles } from "./vrm-bones.js";

const EXTENSION = "VRMC_vrm_animation";

export interface VrmaOptions extends GlbOptions {
  cleanup?: Cleanup | undefined;
  /** A VRM whose bones and proportions to fit, so that its feet stay planted. */
  character?: GltfCharacter | undefined;
}

/** A T-pose that faces +Z. */
interface Figure extends PlainSkeleton {
  /** Joints by VRM's names. */
  bones: VrmBones;
  soleHeight: number | undefined;
}

function standardFigure(): Figure {
  const table = standardBones();
  const jointNames = table.map(({ name }) => name);
  return {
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
  const names = new Map([...vrm.bones].map(([name, node]) => [boneNodes.indexOf(node), name]));
  // The bones beyond the table's hands and feet show their shape, which the soles are placed by.
  const ends = new Set([...names.keys()].filter((bone) => /(Hand|Foot)$/.test(names.get(bone)!)));
  boneParents.forEach((parent, bone) => ends.has(parent) && ends.add(bone));
  const kept = [...boneParents.keys()].filter((bone) => names.has(bone) || ends.has(bone));
  // VRM 0.x faces -Z.
  const turn = vrm.version === "0.x" ? -1 : 1;
  return {
    ...plainSkeleton(character, kept, [turn, 1, turn]),
    jointNames: kept.map((bone) => names.get(bone) ?? character.boneNames[bone]),
    bones: new Map([...names].map(([bone, name]) => [name, kept.indexOf(bone)])),
    soleHeight,
  };
}

/** A humanoid clip as a VRM animation, which plays on any VRM. */
export function clipToVrma(
  clip: Clip,
  options: VrmaOptions = {},
): { bytes: Uint8Array; source: ClipAnalysis; report: CleanupReport; warnings: Warning[] } {
  const { name, character, ...retargeting } = known(options, {
    ...CONVERSION_OPTIONS,
    name: 1,
    character: 1,
  });
  const figure = character === undefined ? standardFigure() : figureOf(character);
  const { bones, parents, soleHeight } = figure;
  const target = {
    ...plainTarget(figure),
    soleHeight,
    boneMap: vrmRoles(bones),
  };
  const { source, report, warnings, ...motion } = retarget(clip, target, retargeting);

  const humanBones = Object.fromEntries([...bones].map(([bone, node]) => [bone, { node }]));
  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, {
    extensionsUsed: [EXTENSION],
    extensions: { [EXTENSION]: { specVersion: "1.0", humanoid: { humanBones } } },
    scene: 0,
    scenes: [{ nodes: [...parents.keys()].filter((joint) => parents[joint] < 0) }],
    nodes: jointNodes(figure),
  });
  addAnimation(builder, { name: checkedName(name), clip: motion.clip, nodes: motion.bones });
  return { bytes: packGlb(builder.finish()), source, report, warnings };
}
