// A glTF's materials, as far as FBX can hold them.
import type { GLTF } from "@gltf-transform/core";

import type { Warning } from "../core/error.js";
import { imageKind } from "../core/images.js";
import type { RawMaterial } from "../core/raw-types.js";
import { viewBytes } from "./accessors.js";
import type { Container } from "./container.js";
import { itemAt } from "./malformed.js";

// FBX has no map for these two, and the factors beside one are only its upper bounds.
const UNDER_A_MAP = { roughness: 0.6, metalness: 0 };
const DEFAULT: GLTF.IMaterial = { name: "Default" };

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

export function colourOf({ pbrMetallicRoughness: pbr, extensions }: GLTF.IMaterial): {
  factor: number[];
  map: GLTF.ITextureInfo | undefined;
} {
  const older = extensions?.KHR_materials_pbrSpecularGlossiness as
    { diffuseFactor?: number[]; diffuseTexture?: GLTF.ITextureInfo } | undefined;
  return {
    factor: older?.diffuseFactor ?? pbr?.baseColorFactor ?? [1, 1, 1, 1],
    map: older?.diffuseTexture ?? pbr?.baseColorTexture,
  };
}

/** The one after the file's own is for primitives that have none. */
export function materialIndexOf(
  { materials = [] }: GLTF.IGLTF,
  { material }: GLTF.IMeshPrimitive,
): number {
  return material !== undefined && materials[material] ? material : materials.length;
}

/** Where a primitive's first map lies on it. */
export function uvMappingOf(
  { materials }: GLTF.IGLTF,
  primitive: GLTF.IMeshPrimitive,
): { set: number; uvTransform?: number[] } {
  const material = materials?.[primitive.material ?? -1] ?? {};
  const map = colourOf(material).map ?? material.emissiveTexture ?? material.normalTexture;
  const moved = map?.extensions?.KHR_texture_transform as TextureTransform | undefined;
  const set = moved?.texCoord ?? map?.texCoord ?? 0;
  if (!moved) return { set };
  const { offset: [u, v] = [0, 0], rotation = 0, scale: [x, y] = [1, 1] } = moved;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return { set, uvTransform: [x * cos, y * sin, u, -x * sin, y * cos, v, 0, 0, 1].map(Number) };
}

export async function readMaterials({ json, binary }: Container): Promise<{
  materials: RawMaterial[];
  images: Uint8Array[];
  warnings: Warning[];
}> {
  const images: Uint8Array[] = [];
  const warnings: Warning[] = [];
  const places = new Map<number | undefined, number | undefined>();
  const imageOf = async (
    map: GLTF.ITextureInfo | undefined,
    name: string,
  ): Promise<number | undefined> => {
    if (!map) return;
    const { source } = itemAt(json.textures, map.index, "textures");
    if (places.has(source)) return places.get(source);
    const view = json.bufferViews?.[json.images?.[source ?? -1]?.bufferView ?? -1];
    const bytes = view && (await viewBytes(binary, view));
    if (bytes && imageKind(bytes)) return places.set(source, images.push(bytes) - 1).get(source);
    const message = `a texture of the material "${name}" is left out: it is missing, or is neither PNG nor JPEG.`;
    warnings.push({ code: "missing-texture", message });
  };
  const materials: RawMaterial[] = [];
  for (const material of [...(json.materials ?? []), DEFAULT]) {
    const {
      alphaMode = "OPAQUE",
      emissiveFactor = [0, 0, 0],
      pbrMetallicRoughness: pbr,
    } = material;
    const name = String(material.name ?? `material ${materials.length}`);
    const { factor, map } = colourOf(material);
    const colourMap = await imageOf(map, name);
    materials.push({
      name,
      colour: [0, 1, 2].map((i) => Number(factor[i])),
      opacity: alphaMode === "BLEND" ? Number(factor[3]) : 1,
      emission: [0, 1, 2].map((i) => Number(emissiveFactor[i])),
      ...(pbr?.metallicRoughnessTexture || !pbr
        ? UNDER_A_MAP
        : {
            roughness: Number(pbr.roughnessFactor ?? 1),
            metalness: Number(pbr.metallicFactor ?? 1),
          }),
      colourMap,
      opacityMap: alphaMode === "OPAQUE" ? undefined : colourMap,
      emissionMap: await imageOf(material.emissiveTexture, name),
      normalMap: await imageOf(material.normalTexture, name),
    });
  }
  return { materials, images, warnings };
}
