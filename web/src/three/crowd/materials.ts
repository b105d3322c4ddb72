// Materials that a crowd cannot share with its character as they are.
import { Material } from "three";

const originals = /* @__PURE__ */ new WeakMap<Material, Material>();

/** The material that a crowd's was derived from, or else itself. */
export const originalOf = (material: Material): Material => originals.get(material) ?? material;

/** It inherits from the original, so it follows the app's changes to that. */
function derived(material: Material, own: object): Material {
  const { id, uuid } = new Material() as Material & { id: number };
  const made = Object.create(material, { id: { value: id } }) as Material;
  originals.set(made, material);
  // The renderers tell shaders apart by a material's own members alone.
  const customProgramCacheKey = (): string =>
    `${material.customProgramCacheKey()},${uuid},${material.version}`;
  return Object.assign(made, { uuid, customProgramCacheKey }, own);
}

/** For `WebGLRenderer`. three-vrm's MToon leaves out the varying that an instance's colour comes in. */
export function tintable(material: Material): Material {
  if (!("isMToonMaterial" in material)) return material;
  const onBeforeCompile: Material["onBeforeCompile"] = (shader, renderer) => {
    material.onBeforeCompile(shader, renderer);
    shader.fragmentShader = shader.fragmentShader
      .replaceAll("!defined( IGNORE_VERTEX_COLOR )", "1")
      .replaceAll("*= vColor;", "*= vColor.rgb;");
  };
  const { ignoreVertexColor } = material as Material & { ignoreVertexColor?: boolean };
  return derived(material, {
    onBeforeCompile,
    vertexColors: material.vertexColors && !ignoreVertexColor,
  });
}

/** For `WebGPURenderer`, which takes a `positionNode` from any material, also into its shadow pass. */
export function positioned(material: Material, skinned: (own: unknown) => unknown): Material {
  return derived(material, {
    positionNode: skinned((material as { positionNode?: unknown }).positionNode),
  });
}
