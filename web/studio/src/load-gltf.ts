import { Group, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import type { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import {
  type GLTF,
  GLTFLoader,
  type GLTFLoaderPlugin,
  type GLTFParser,
} from "three/addons/loaders/GLTFLoader.js";

import { nodeName } from "./model.js";

interface Json {
  meshes: { primitives: { extensions?: object }[] }[];
  textures: { extensions?: object }[];
}

/** three.js decodes Draco and KTX2 in workers made from text, which the page's policy forbids. */
function leaveOut(parser: GLTFParser, textures: boolean): GLTFLoaderPlugin {
  const json = parser.json as Json;
  const isDraco = (mesh: number): boolean =>
    json.meshes[mesh].primitives.some(
      ({ extensions = {} }) => "KHR_draco_mesh_compression" in extensions,
    );
  return {
    // Under this name it takes the place of three.js's own.
    name: "KHR_texture_basisu",
    loadMesh: (mesh) => (isDraco(mesh) ? Promise.resolve(new Group()) : null),
    loadTexture: (texture) =>
      !textures || "KHR_texture_basisu" in (json.textures[texture].extensions ?? {})
        ? Promise.resolve(null as never)
        : null,
  };
}

/** Loads a GLB that names no other file. */
export async function loadGlb(glb: Uint8Array, textures: boolean): Promise<GLTF> {
  const gltf = await new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader({ preload() {} } as DRACOLoader)
    .register((parser) => leaveOut(parser, textures))
    .parseAsync(new Uint8Array(glb).buffer, "");
  if (gltf.scene) return gltf;
  // A file need not list a scene.
  const nodes = (await gltf.parser.getDependencies("node")) as Object3D[];
  return { ...gltf, scene: new Group().add(...nodes.filter((node) => !node.parent)) };
}

/** The scene, with each node named by its index. */
export async function numberedScene({ parser, scene }: GLTF): Promise<Object3D> {
  const nodes = (await parser.getDependencies("node")) as Object3D[];
  nodes.forEach((node, index) => Object.assign(node, { name: nodeName(index), userData: {} }));
  return scene;
}
