// Skinning for `WebGPURenderer`. It is loaded only when that draws a crowd, because it imports that renderer.
import type { DataTexture } from "three";
import {
  attribute,
  Fn,
  int,
  ivec2,
  mat3,
  mat4,
  normalLocal,
  positionLocal,
  tangentLocal,
  texture,
  textureSize,
  varyingProperty,
  vec4,
} from "three/tsl";
import type { Node, NodeBuilder } from "three/webgpu";

import { FIRST_BONE, TINT } from "./glsl.js";

export interface SkinningNodes {
  /** Set `value` to change the texture. */
  bones: { value: unknown };
  /** A `positionNode` that skins, and then does what the material's own does. */
  skinned: (own: unknown) => unknown;
}

export function skinningNodes(boneTexture: DataTexture): SkinningNodes {
  const bones = texture(boneTexture);
  const skinned = (own: unknown): unknown =>
    Fn(({ geometry }: NodeBuilder) => {
      const width = int((textureSize(bones) as unknown as Node<"ivec2">).x).toVar();
      const first = int(attribute<"float">(FIRST_BONE, "float"));
      const indices = attribute<"uvec4">("skinIndex", "uvec4");
      const weights = attribute<"vec4">("skinWeight", "vec4");
      const [x, y, z, w] = (["x", "y", "z", "w"] as const).map((lane) => {
        const texel = first.add(int(indices[lane])).mul(4).toVar();
        const row = texel.div(width).toVar();
        const column = texel.sub(row.mul(width)).toVar();
        return [0, 1, 2, 3].map((i) => bones.load(ivec2(column.add(i), row)).mul(weights[lane]));
      });
      const [a, b, c, d] = x.map((column, i) => column.add(y[i]).add(z[i]).add(w[i]));
      const matrix = mat4(a, b, c, d).toVar();
      if (geometry?.hasAttribute("normal")) normalLocal.assign(mat3(matrix).mul(normalLocal));
      if (geometry?.hasAttribute("tangent")) tangentLocal.assign(mat3(matrix).mul(tangentLocal));
      varyingProperty("vec3", "vInstanceColor").assign(attribute<"vec3">(TINT, "vec3"));
      positionLocal.assign(matrix.mul(vec4(positionLocal, 1)).xyz);
      return (own as Node<"vec3"> | null | undefined) ?? positionLocal;
    })();
  return { bones, skinned };
}
