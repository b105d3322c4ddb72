import { MarrowError } from "marrow-motion";
import * as THREE from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

import { checkFbxSize } from "../../../../dist/three/fbx-size.js";
import { failureOf, type NamedFile } from "../model.js";
import { companion } from "./files.js";

const METRES_PER_CENTIMETRE = 0.01;

/** Decodes the images in the file or beside it, with no DOM. One that is missing stays empty. */
class Images extends THREE.Loader {
  readonly pending: Promise<unknown>[] = [];

  constructor(private readonly files: NamedFile[]) {
    super();
  }

  override load(url: string): THREE.Texture {
    const texture = new THREE.Texture();
    const decode = async (): Promise<void> => {
      const isInside = /^(blob|data):/.test(url);
      const blob = isInside ? await (await fetch(url)).blob() : companion(this.files, url)?.blob;
      if (isInside) URL.revokeObjectURL(url);
      if (blob) texture.image = await createImageBitmap(blob);
    };
    this.pending.push(decode());
    return texture;
  }
}

function standardMaterial(material: THREE.Material): THREE.Material {
  const { name, color, map, normalMap, vertexColors } = material as THREE.MeshPhongMaterial;
  const decoded = (texture: THREE.Texture | null): THREE.Texture | null =>
    texture?.image ? texture : null;
  const maps = { map: decoded(map), normalMap: decoded(normalMap) };
  return new THREE.MeshStandardMaterial({ name, color, vertexColors, roughness: 0.6, ...maps });
}

/** The loader gives each further mesh its own copy of a shared bone, inside the first. */
function mergeTwinBones(root: THREE.Object3D): void {
  const unmoved = new THREE.Matrix4();
  const originals = new Map<THREE.Object3D, THREE.Object3D>();
  for (const bone of root.getObjectsByProperty("isBone", true)) {
    const parent = bone.parent!;
    bone.updateMatrix();
    if (!(parent instanceof THREE.Bone && parent.name === bone.name && bone.matrix.equals(unmoved)))
      continue;
    for (const child of [...bone.children]) parent.add(child);
    originals.set(bone.removeFromParent(), parent);
  }
  for (const { skeleton } of root.getObjectsByProperty(
    "isSkinnedMesh",
    true,
  ) as THREE.SkinnedMesh[]) {
    skeleton.bones = skeleton.bones.map((bone) => (originals.get(bone) as THREE.Bone) ?? bone);
  }
}

/** An FBX in metres, with materials that glTF can hold, and no lights or cameras. */
export async function readFbx(files: NamedFile[]): Promise<THREE.Object3D> {
  // The loader asks the window for its size when it meets a camera.
  Object.assign(globalThis, { window: globalThis });
  const images = new Images(files);
  const loader = new FBXLoader(new THREE.LoadingManager().addHandler(/.*/, images));
  const bytes = await files[0].blob.arrayBuffer();
  checkFbxSize(new Uint8Array(bytes));
  let root: THREE.Group;
  try {
    root = loader.parse(bytes, "");
  } catch (cause) {
    throw new MarrowError(
      "bad-rig",
      `this FBX is damaged or too old: ${failureOf(cause).message}`,
      { cause },
    );
  }
  await Promise.allSettled(images.pending);
  root.scale.multiplyScalar(Number(root.userData.unitScaleFactor ?? 1) * METRES_PER_CENTIMETRE);
  root.animations = root.animations.filter(({ duration }) => duration > 0);
  mergeTwinBones(root);
  root.traverse((node) => {
    node.userData = {};
    node.visible &&= !(node instanceof THREE.Light || node instanceof THREE.Camera);
    if (!(node instanceof THREE.Mesh)) return;
    const { material, geometry } = node as THREE.Mesh;
    // The loader repeats every vertex for each of its faces. Those that morph may differ later.
    if (!geometry.morphAttributes.position) node.geometry = mergeVertices(geometry);
    node.material = Array.isArray(material)
      ? material.map(standardMaterial)
      : standardMaterial(material);
  });
  return root;
}
