import {
  analyseClip,
  type ClipAnalysis,
  SOURCE_OPTIONS,
  type SourceOptions,
} from "../core/analysis.js";
import { known } from "../core/options.js";
import type { Clip } from "../core/types.js";
import { addAnimation, checkedName } from "./animation.js";
import { ContainerBuilder, emptyContainer, packGlb } from "./container.js";
import { adopt, jointNodes } from "./joint-nodes.js";
import { transformOf } from "./matrices.js";

export interface GlbOptions extends SourceOptions {
  /** The animation's name. */
  name?: string | undefined;
}

/** Any clip as a GLB of its own skeleton, under one node that stands it on the floor in metres. */
export function clipToGlb(
  clip: Clip,
  options: GlbOptions = {},
): { bytes: Uint8Array; source: ClipAnalysis } {
  const { name, ...sourceOptions } = known(options, { ...SOURCE_OPTIONS, name: 1 });
  const source = analyseClip(clip, sourceOptions);

  const nodes = jointNodes(clip);
  const joints = [...nodes.keys()];
  clip.endSiteParents.forEach((parent, site) => {
    const translation = Array.from(clip.endSiteOffsets.slice(site * 3, site * 3 + 3));
    adopt(nodes, parent, nodes.push({ name: `${clip.jointNames[parent]}_end`, translation }) - 1);
  });
  // A skin is what makes importers take nodes for bones.
  const skins = [{ joints: [...nodes.keys()] }];
  const children = joints.filter((joint) => clip.parents[joint] < 0);
  const placement = transformOf({ matrix: [...source.toWorld] });
  const root = nodes.push({ name: "Skeleton", ...placement, children }) - 1;

  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, { scene: 0, scenes: [{ nodes: [root] }], nodes, skins });
  const timed = { ...clip, frameTime: 1 / source.fps };
  addAnimation(builder, { name: checkedName(name), clip: timed, nodes: joints });
  return { bytes: packGlb(builder.finish()), source };
}
