import { type Object3D, Vector3 } from "three";

import type { Skeleton } from "../core/types.js";
import type { NodeNames } from "./node-names.js";
import { isBone } from "./rest-pose.js";

function isBelow(node: Object3D, ancestor: Object3D): boolean {
  return node.parent !== null && (node.parent === ancestor || isBelow(node.parent, ancestor));
}

function best<T>(items: T[], score: (item: T) => number): T | undefined {
  if (items.length < 2) return items[0];
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

/**
 * The node that each joint drives. Names decide; where they repeat or are empty, the node that sits
 * in the tree as the joint does wins.
 */
export function matchJoints(skeleton: Skeleton, names: NodeNames): (Object3D | undefined)[] {
  const { jointNames, parents, offsets } = skeleton;
  const children = jointNames.map((): number[] => []);
  jointNames.forEach((_, joint) => children[parents[joint]]?.push(joint));
  const known = jointNames.map(() => new Map<Object3D, number>());

  /** Grows with the descendants that match, and with how alike their offsets are. */
  function likeness(joint: number, node: Object3D): number {
    let score = known[joint].get(node);
    if (score !== undefined) return score;
    const offset = new Vector3().fromArray(offsets, joint * 3);
    const size = offset.length() + node.position.length();
    score = 2 - (size > 0 ? offset.distanceTo(node.position) / size : 0);
    if (node.name === jointNames[joint]) score += 1;
    if (isBone(node)) score += 0.1;
    for (const child of children[joint].filter((index) => index > joint)) {
      const matches = names.all(jointNames[child]).filter((match) => match.parent === node);
      score += Math.max(0, ...matches.map((match) => likeness(child, match)));
    }
    known[joint].set(node, score);
    return score;
  }

  const matched: (Object3D | undefined)[] = [];
  const taken = new Set<Object3D | undefined>();
  jointNames.forEach((name, joint) => {
    const parent = matched[parents[joint]];
    const free = names.all(name).filter((node) => !taken.has(node));
    const nearest = [
      free.filter((node) => node.parent === parent),
      free.filter((node) => parent && isBelow(node, parent)),
      free,
    ].find((nodes) => nodes.length > 0);
    matched.push(best(nearest ?? [], (node) => likeness(joint, node)));
    taken.add(matched[joint]);
  });
  return matched;
}
