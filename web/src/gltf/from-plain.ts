// A character that came from no glTF, as one that did.
import { type GLTF, ImageUtils } from "@gltf-transform/core";

import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Character, Material } from "../core/model.js";
import { core, type RawPrimitive } from "../core/native.js";
import { skeletonOf } from "../core/scene.js";
import { ContainerBuilder, emptyContainer } from "./container.js";
import { jointNodes, rootsOf } from "./joint-nodes.js";
import type { GltfCharacter } from "./read-character.js";

const CLAY: Material = { name: "Clay", colour: [0.69, 0.57, 0.46, 1] };
const ROUGHNESS = 0.66;

function addMaterials(builder: ContainerBuilder, materials: Material[]): void {
  const { json } = builder;
  const textures = new Map<Uint8Array, GLTF.ITextureInfo>();
  const textureOf = (image: Uint8Array): GLTF.ITextureInfo => {
    if (textures.has(image)) return textures.get(image)!;
    const bytes = new Uint8Array(check.bytes(image, "a material's map"));
    const mimeType =
      ImageUtils.getMimeType(bytes) ??
      check.refuse("a material's map", "a PNG or JPEG file", image);
    const source = (json.images ??= []).push({ mimeType, bufferView: builder.addView(bytes) }) - 1;
    return textures.set(image, { index: (json.textures ??= []).push({ source }) - 1 }).get(image)!;
  };
  json.materials = Array.from(materials, (material) => {
    const { name, colour, colourMap, normalMap } = check.object(
      material,
      "each of character.materials",
    );
    const baseColorFactor = Array.from(check.numbers(colour, "a material's colour", 4), (value) =>
      check.within(value, "a material's colour", 0, 1),
    );
    return {
      name: String(name),
      pbrMetallicRoughness: {
        baseColorFactor,
        metallicFactor: 0,
        roughnessFactor: ROUGHNESS,
        ...(colourMap && { baseColorTexture: textureOf(colourMap) }),
      },
      ...(normalMap && { normalTexture: textureOf(normalMap) }),
      ...(colour[3] < 1 && { alphaMode: "BLEND" as const }),
    };
  });
}

function addPrimitive(
  builder: ContainerBuilder,
  { mesh, positions, influences, morphs, material }: RawPrimitive,
): GLTF.IMeshPrimitive {
  const attributes: Record<string, number> = {
    POSITION: builder.addAccessor(positions.values, "VEC3", positions),
  };
  if (mesh.normals) attributes.NORMAL = builder.addAccessor(mesh.normals, "VEC3");
  if (mesh.uvs) attributes.TEXCOORD_0 = builder.addAccessor(mesh.uvs, "VEC2");
  if (mesh.colours) attributes.COLOR_0 = builder.addAccessor(mesh.colours, "VEC3");
  influences.forEach(({ joints, weights }, set) => {
    attributes[`JOINTS_${set}`] = builder.addAccessor(joints, "VEC4");
    attributes[`WEIGHTS_${set}`] = builder.addAccessor(weights, "VEC4");
  });
  const targets = morphs.map((offsets) => ({
    POSITION: builder.addAccessor(offsets.values, "VEC3", offsets),
  }));
  check.integer(material, "each of character.faceMaterials", 0, builder.json.materials!.length - 1);
  return {
    attributes,
    indices: builder.addAccessor(mesh.faces!, "SCALAR"),
    material,
    ...(targets.length > 0 && { targets }),
  };
}

export function asGltfCharacter(character: Character): GltfCharacter {
  const raw = toRawCharacter(character);
  const { materials = [CLAY], faceMaterials, morphs = [] } = character;
  if (!Array.isArray(materials)) check.refuse("character.materials", "an array", materials);
  if (faceMaterials)
    check.numbers(faceMaterials, "character.faceMaterials", (raw.mesh.faces?.length ?? 0) / 3);
  const primitives = core.api.splitPrimitives(raw, faceMaterials);
  const builder = new ContainerBuilder(emptyContainer());
  const { json } = builder;
  const skeleton = skeletonOf(character);
  const nodes = jointNodes(skeleton);
  const joints = [...nodes.keys()];
  const shown = [
    nodes.push({
      name: "Armature",
      scale: [1, 1, 1].fill(raw.rootScale),
      children: rootsOf(skeleton),
    }) - 1,
  ];
  if (primitives.length > 0) addMaterials(builder, materials);
  const partNodes = Int32Array.from(raw.parts, ({ name }, part) => {
    const own = primitives
      .filter((primitive) => primitive.part === part)
      .map((primitive) => addPrimitive(builder, primitive));
    const targets = morphs.filter((morph) => morph.part === part);
    const morphing = {
      weights: targets.map(({ restWeight }) => restWeight),
      extras: { targetNames: targets.map((morph) => morph.name) },
    };
    const mesh = own.length > 0 && {
      skin: 0,
      mesh:
        (json.meshes ??= []).push({ name, primitives: own, ...(targets.length > 0 && morphing) }) -
        1,
    };
    shown.push(nodes.push({ name, ...mesh }) - 1);
    return nodes.length - 1;
  });
  const skins = [
    {
      joints,
      inverseBindMatrices: builder.addAccessor(Float32Array.from(raw.bindInverses), "MAT4"),
    },
  ];
  Object.assign(json, { scene: 0, scenes: [{ nodes: shown }], nodes, skins });
  return {
    ...character,
    boneNodes: Int32Array.from(joints),
    partNodes,
    vrmVersion: null,
    warnings: [],
    container: builder.finish(),
  };
}
