import {
  analyseClip,
  type ClipAnalysis,
  SOURCE_OPTIONS,
  type SourceOptions,
} from "../core/analysis.js";
import { checkedClip, clipOf } from "../core/checked.js";
import { MarrowError } from "../core/error.js";
import type { Clip, ClipSource } from "../core/model.js";
import { known } from "../core/options.js";
import { addAnimation, checkedName, jointChannels } from "./animation.js";
import { ContainerBuilder, emptyContainer, packGlb } from "./container.js";
import { addHolder, adopt, jointNodes } from "./joint-nodes.js";
import { transformOf } from "./node-tree.js";

export interface GlbOptions extends SourceOptions {
  /** The animation's name. The clip's own by default. */
  name?: string | undefined;
}

/** Clips of one skeleton as a GLB of it, under one node that places it. */
export function skeletonGlb(clips: Clip[], toWorld: Iterable<number>): Uint8Array {
  const checked = clips.map(checkedClip);
  const skeleton = checked.reduce((largest, clip) =>
    clip.parents.length > largest.parents.length ? clip : largest,
  );
  const isOnSkeleton = ({ jointNames, offsets }: Clip): boolean =>
    jointNames.every((name, joint) => name === skeleton.jointNames[joint]) &&
    offsets.every((value, at) => value === skeleton.offsets[at]);
  if (!checked.every(isOnSkeleton)) {
    throw new MarrowError(
      "other-skeleton",
      "these clips have different skeletons. Save one at a time, or give a character.",
    );
  }
  const nodes = jointNodes(skeleton);
  skeleton.endSiteParents.forEach((parent, site) => {
    const translation = Array.from(skeleton.endSiteOffsets.slice(site * 3, site * 3 + 3));
    adopt(
      nodes,
      parent,
      nodes.push({ name: `${skeleton.jointNames[parent]}_end`, translation }) - 1,
    );
  });
  // A skin is what makes importers take nodes for bones.
  const skins = [{ joints: [...nodes.keys()] }];
  const root = addHolder(nodes, skeleton, "Skeleton", transformOf({ matrix: [...toWorld] }));

  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, { scene: 0, scenes: [{ nodes: [root] }], nodes, skins });
  for (const clip of clips) {
    addAnimation(
      builder,
      checkedName(clip.name),
      clip,
      jointChannels(builder.json, clip, [...clip.parents.keys()]),
    );
  }
  return packGlb(builder.finish());
}

/** Any clip as a GLB of its own skeleton, in metres. */
export function clipToGlb(
  given: ClipSource,
  options: GlbOptions = {},
): { bytes: Uint8Array; source: ClipAnalysis } {
  const clip = clipOf(given);
  const { name = clip.name, ...sourceOptions } = known(options, { ...SOURCE_OPTIONS, name: 1 });
  const source = analyseClip(clip, sourceOptions);
  return {
    bytes: skeletonGlb([{ ...clip, name, frameTime: 1 / source.fps }], source.toWorld),
    source,
  };
}
