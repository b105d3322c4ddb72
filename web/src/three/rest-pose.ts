import type { Object3D } from "three";

interface Xyz {
  x: number;
  y: number;
  z: number;
}

/** A bone in CozyClay's `userData.poseBind`. */
export interface BindEntry extends Xyz {
  w: number;
  position?: Xyz;
}

/** The bind pose that CozyClay noted on a character before it first posed it. */
export function notedBindPose(root: Object3D): Map<Object3D, BindEntry> | undefined {
  const noted: unknown = root.userData.poseBind;
  // Cloning passes userData through JSON, which leaves an empty object.
  return noted instanceof Map ? (noted as Map<Object3D, BindEntry>) : undefined;
}

export function isBone(object: Object3D): boolean {
  return "isBone" in object;
}

/** The objects below `root` that are `wanted` or lead to one, depth first, and their parents. */
export function nodesBelow(
  root: Object3D,
  wanted: (object: Object3D) => boolean,
): { nodes: Object3D[]; parents: number[] } {
  const kept = new Set<Object3D>();
  root.traverse((object) => {
    if (!wanted(object)) return;
    for (let node: Object3D | null = object; node && node !== root; node = node.parent)
      kept.add(node);
  });
  const index = new Map<Object3D | null, number>();
  root.traverse((object) => {
    if (kept.has(object)) index.set(object, index.size);
  });
  const nodes = [...index.keys()] as Object3D[];
  return { nodes, parents: nodes.map((node) => index.get(node.parent) ?? -1) };
}

/** Each node's local matrix at rest: from `bindPose` where it has the node, else as it stands. */
export function restMatrices(nodes: Object3D[], bindPose?: Map<Object3D, BindEntry>): Float64Array {
  const matrices = new Float64Array(nodes.length * 16);
  nodes.forEach((node, i) => {
    const bind = bindPose?.get(node);
    const matrix = node.matrix.clone();
    if (bind || node.matrixAutoUpdate) {
      const { x, y, z, w } = bind ?? node.quaternion;
      const position = node.position.clone().copy(bind?.position ?? node.position);
      matrix.compose(position, node.quaternion.clone().set(x, y, z, w), node.scale);
    }
    matrices.set(matrix.elements, i * 16);
  });
  return matrices;
}
