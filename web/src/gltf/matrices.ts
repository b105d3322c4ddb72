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
