// A character that came from no glTF, as one that did.
import { type GLTF, ImageUtils } from "@gltf-transform/core";

import { checkedSkeleton, toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Character, Material, Skeleton } from "../core/model.js";
import { core, type RawPrimitive } from "../core/native.js";
import type { RawCharacter } from "../core/raw-types.js";
import { skeletonOf } from "../core/scene.js";
import { ContainerBuilder, emptyContainer } from "./container.js";
import { addHolder, jointNodes, settledTransform } from "./joint-nodes.js";
import { nodeTree } from "./node-tree.js";
import type { GltfCharacter } from "./read-character.js";

const CLAY: Material = { name: "Clay", colour: [0.69, 0.57, 0.46, 1] };
const ROUGHNESS = 0.66;

function shares(values: number[], name: string, length: number): number[] {
  return Array.from(check.numbers(values, `a material's ${name}`, length), (value) =>
    check.within(value, `a material's ${name}`, 0, 1),
  );
}

function addMaterials(builder: ContainerBuilder, materials: Material[], hasUvs: boolean): void {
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
    const { name, isMapTranslucent, ...look } = check.object(
      material,
      "each of character.materials",
    );
    const { roughness = ROUGHNESS, metalness = 0, emission } = look;
    const { colourMap, normalMap, emissionMap } = hasUvs ? look : ({} as Partial<Material>);
    const baseColorFactor = shares(look.colour, "colour", 4);
    return {
      name: String(name),
      pbrMetallicRoughness: {
        baseColorFactor,
        metallicFactor: check.within(metalness, "a material's metalness", 0, 1),
        roughnessFactor: check.within(roughness, "a material's roughness", 0, 1),
        ...(colourMap && { baseColorTexture: textureOf(colourMap) }),
      },
      ...(normalMap && { normalTexture: textureOf(normalMap) }),
      ...(emission && { emissiveFactor: shares(emission, "emission", 3) }),
      ...(emissionMap && { emissiveTexture: textureOf(emissionMap) }),
      ...((baseColorFactor[3] < 1 || isMapTranslucent) && { alphaMode: "BLEND" as const }),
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

/** As the file that they came from had them stand. */
function boneNodes(skeleton: Skeleton, savedPose: Skeleton | undefined): GLTF.INode[] {
  const saved = savedPose && checkedSkeleton(savedPose, "character.savedPose");
  return jointNodes(skeleton).map((node, bone) => {
    return saved && saved.jointNames[bone] === node.name
      ? { ...node, ...settledTransform(saved, bone) }
      : node;
  });
}

function mirroredNodes(json: GLTF.IGLTF): boolean[] {
  const { nodes, parents, order } = nodeTree(json);
  const isMirrored: boolean[] = [];
  for (const node of order) {
    const [x, y, z] = nodes[node].scale ?? [1, 1, 1];
    isMirrored[node] = x * y * z < 0 !== (isMirrored[parents[node]] ?? false);
  }
  return isMirrored;
}

/** Each part's node. */
function addParts(
  builder: ContainerBuilder,
  { parts, morphs = [] }: RawCharacter,
  primitives: RawPrimitive[],
): Int32Array {
  const { json } = builder;
  const nodes = json.nodes!;
  const isMirrored = mirroredNodes(json);
  return Int32Array.from(parts, ({ name, bone }, part) => {
    const own = primitives.filter((primitive) => primitive.part === part);
    const isSkinned = own.some(({ influences }) => influences.length > 0);
    // Viewers turn a mesh inside out by its node's mirror, even where a skin places it.
    const needsNode =
      bone === undefined || nodes[bone].mesh !== undefined || (isSkinned && isMirrored[bone]);
    const node = needsNode ? nodes.push({ name }) - 1 : bone;
    if (needsNode)
      (isSkinned || bone === undefined
        ? json.scenes![0].nodes
        : (nodes[bone].children ??= [])
      ).push(node);
    if (own.length === 0) return node;
    const targets = morphs.filter((morph) => morph.part === part);
    const morphing = {
      weights: targets.map(({ restWeight }) => restWeight),
      extras: { targetNames: targets.map((morph) => morph.name) },
    };
    const mesh = {
      name,
      primitives: own.map((primitive) => addPrimitive(builder, primitive)),
      ...(targets.length > 0 && morphing),
    };
    Object.assign(nodes[node], isSkinned && { skin: 0 }, {
      mesh: (json.meshes ??= []).push(mesh) - 1,
    });
    return node;
  });
}

export function asGltfCharacter(character: Character): GltfCharacter {
  const raw = toRawCharacter(character);
  const { materials = [CLAY], savedPose } = character;
  if (!Array.isArray(materials)) check.refuse("character.materials", "an array", materials);
  const { primitives, joints } = core.api.splitPrimitives(raw);
  const builder = new ContainerBuilder(emptyContainer());
  const { json } = builder;
  const skeleton = skeletonOf(character);
  const nodes = boneNodes(skeleton, savedPose);
  const bones = Int32Array.from(nodes.keys());
  const root = addHolder(nodes, skeleton, "Armature", { scale: [1, 1, 1].fill(raw.rootScale) });
  Object.assign(json, { scene: 0, scenes: [{ nodes: [root] }], nodes });
  if (primitives.length > 0) addMaterials(builder, materials, raw.mesh.uvs !== undefined);
  const partNodes = addParts(builder, raw, primitives);
  // A scene of rigid meshes has no skeleton, and importers would make bones of a skin's joints.
  if (primitives.length === 0 || nodes.some(({ skin }) => skin === 0)) {
    const inverses = Array.from(joints, (bone) =>
      Array.from({ length: 16 }, (_, k) => raw.bindInverses[bone * 16 + k]),
    );
    const inverseBindMatrices = builder.addAccessor(Float32Array.from(inverses.flat()), "MAT4");
    json.skins = [{ joints: [...joints], inverseBindMatrices }];
  }
  return {
    ...character,
    boneNodes: bones,
    partNodes,
    vrmVersion: null,
    warnings: [],
    container: builder.finish(),
  };
}
