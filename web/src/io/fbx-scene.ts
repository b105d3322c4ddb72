// FBX through three.js's loader. The build bundles this file with the parts of three.js that it
// uses, as fbx-bundle.js, so that reading needs no three.js installed.
import {
  Group,
  Loader,
  LoadingManager,
  Matrix4,
  type Mesh,
  type MeshPhongMaterial,
  type Object3D,
  type SkinnedMesh,
  Texture,
} from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import type { Character, Clip, Material } from "../core/model.js";
import type { SceneMesh } from "../core/scene.js";
import { flatValues } from "../three/attributes.js";
import { characterWithNodes } from "../three/character-from-three.js";
import { drawnMeshes } from "../three/meshes.js";
import { sceneClips } from "../three/sources.js";

const METRES_PER_CENTIMETRE = 0.01;

/** An image's bytes, or the name of its file. */
export type ImageSource = Uint8Array | string;

export interface FbxScene {
  character: Character;
  /** For each of the character's materials. */
  maps: Partial<Record<"colourMap" | "normalMap", ImageSource | undefined>>[];
  clips: Clip[];
}

/** Notes where each image is, and opens none. */
class ImageNotes extends Loader {
  readonly embedded = new Map<string, Uint8Array>();

  override load(url: string): Texture {
    const base64 = /^data:[^,]*,(.*)/s.exec(url)?.[1];
    const bytes =
      base64 === undefined
        ? this.embedded.get(url)
        : Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return new Texture(bytes ?? url);
  }
}

/** The loader gives each further mesh its own copy of a shared bone, inside the first. */
function mergeTwinBones(root: Object3D): void {
  const unmoved = new Matrix4();
  const originals = new Map<Object3D, Object3D>();
  for (const bone of root.getObjectsByProperty("isBone", true)) {
    const parent = bone.parent!;
    bone.updateMatrix();
    if (!("isBone" in parent && parent.name === bone.name && bone.matrix.equals(unmoved))) continue;
    const siblings = parent.children.splice(parent.children.indexOf(bone) + 1);
    parent.remove(bone);
    for (const child of [...bone.children]) parent.add(child);
    parent.children.push(...siblings);
    originals.set(bone, parent);
  }
  for (const { skeleton } of root.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[]) {
    if (skeleton)
      skeleton.bones = skeleton.bones.map((bone) => (originals.get(bone) as typeof bone) ?? bone);
  }
}

/** A root that only holds the scene, and is scaled to metres. */
function parse(bytes: Uint8Array): Object3D {
  const images = new ImageNotes();
  const embed = (image: Uint8Array): string => {
    const url = `blob:${images.embedded.size}`;
    images.embedded.set(url, image);
    return url;
  };
  const manager = Object.assign(new LoadingManager().addHandler(/.*/, images), { embed });
  const scene = new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, "");
  scene.updateMatrix();
  const isPlain = scene.name === "" && scene.matrix.equals(new Matrix4());
  const root = isPlain
    ? scene
    : new Group().add(Object.assign(scene, { name: scene.name || "Scene" }));
  root.animations = scene.animations.filter(({ duration }) => duration > 0);
  root.scale.setScalar(Number(scene.userData.unitScaleFactor || 1) * METRES_PER_CENTIMETRE);
  mergeTwinBones(root);
  return root;
}

function surfaceOf({ geometry: { attributes } }: Mesh): Partial<SceneMesh> {
  const { uv, color } = attributes as Partial<typeof attributes>;
  return {
    uvs: uv && Float32Array.from(flatValues(uv), (value, at) => (at % 2 ? 1 - value : value)),
    colours: color && flatValues(color),
  };
}

function lookOf(
  root: Object3D,
  { parts }: Character,
): Pick<FbxScene, "maps"> & Pick<Character, "materials" | "faceMaterials"> {
  const meshes = drawnMeshes(root);
  const used = [...new Set(meshes.flatMap(({ material }) => material))] as MeshPhongMaterial[];
  const faceMaterials = new Uint32Array(
    parts.reduce((faces, { faceCount }) => faces + faceCount, 0),
  );
  meshes.forEach(({ material, geometry }, part) => {
    const own = [material].flat().map((each) => used.indexOf(each as MeshPhongMaterial));
    const faces = faceMaterials
      .subarray(parts[part].firstFace, parts[part].firstFace + parts[part].faceCount)
      .fill(own[0]);
    for (const { start, count, materialIndex = 0 } of geometry.groups)
      faces.fill(own[materialIndex] ?? own[0], start / 3, (start + count) / 3);
  });
  const share = (value: number): number => Math.min(Math.max(value || 0, 0), 1);
  return {
    faceMaterials,
    materials: used.map(({ name, color }): Material => ({
      name,
      colour: [share(color.r), share(color.g), share(color.b), 1],
    })),
    maps: used.map(({ map, normalMap }) => ({
      colourMap: map?.image as ImageSource,
      normalMap: normalMap?.image as ImageSource,
    })),
  };
}

export function readFbxScene(bytes: Uint8Array, withClips: boolean): FbxScene {
  const root = parse(bytes);
  const { character } = characterWithNodes(root, { attributesOf: surfaceOf });
  const { maps, ...look } = lookOf(root, character);
  const clips = withClips ? sceneClips(root, root.animations, undefined, character.rootScale) : [];
  return { character: { ...character, ...look }, maps, clips };
}
