import { type GLTF, type mat4, MathUtils, type vec3, type vec4 } from "@gltf-transform/core";

export interface Transform {
  translation: vec3;
  rotation: vec4;
  scale: vec3;
}

export function compose({ translation, rotation, scale }: Transform): mat4 {
  return MathUtils.compose(translation, rotation, scale, new Array<number>(16) as mat4);
}

/** A node's transform, however it is given. Files round their quaternions; this one is unit. */
export function transformOf(node: GLTF.INode): Transform {
  const translation = [...(node.translation ?? [0, 0, 0])] as vec3;
  const rotation = [...(node.rotation ?? [0, 0, 0, 1])] as vec4;
  const scale = [...(node.scale ?? [1, 1, 1])] as vec3;
  if (node.matrix) MathUtils.decompose(node.matrix as mat4, translation, rotation, scale);
  const length = Math.hypot(...rotation);
  return { translation, rotation: rotation.map((value) => value / length) as vec4, scale };
}

export function matrixOf(node: GLTF.INode): mat4 {
  return (node.matrix as mat4 | undefined) ?? compose(transformOf(node));
}

export function multiply(a: ArrayLike<number>, b: ArrayLike<number>): mat4 {
  return Array.from({ length: 16 }, (_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[row + 4 * k] * b[column + k], 0);
  }) as mat4;
}

/** From column-major local matrices, where a parent comes before its children. */
export function worldMatrices(parents: Int32Array, locals: Float64Array): mat4[] {
  const worlds: mat4[] = [];
  parents.forEach((parent, at) => {
    const local = [...locals.subarray(at * 16, at * 16 + 16)] as mat4;
    worlds.push(parent < 0 ? local : multiply(worlds[parent], local));
  });
  return worlds;
}
