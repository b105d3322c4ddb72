import { Group, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

import DECODER_HOST from "./decoder-host.js?url";
import { nodeName } from "./model.js";

/** three.js makes its decoders' workers from text, which the page's policy forbids. One of our own runs the text. */
function hosted<Loader extends object>(loader: Loader): Loader {
  let source = "";
  return Object.defineProperty(loader, "workerSourceURL", {
    get: () => `${DECODER_HOST}?${new URLSearchParams({ source }).toString()}`,
    set: (url: string) => (source = url),
  });
}

const draco = hosted(new DRACOLoader().setWorkerLimit(1));
// With no compressed format on offer it gives plain pixels, which any graphics card takes.
const ktx2 = Object.assign(hosted(new KTX2Loader().setWorkerLimit(1)), { workerConfig: {} });

/** Loads a GLB that names no other file. */
export async function loadGlb(glb: Uint8Array, textures: boolean): Promise<GLTF> {
  const loader = new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2);
  // Under this name it takes the place of three.js's own, which is asked first.
  const blank = { name: "KHR_texture_basisu", loadTexture: () => Promise.resolve(null as never) };
  if (!textures) loader.register(() => blank);
  const gltf = await loader.parseAsync(new Uint8Array(glb).buffer, "");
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
