// The build bundles this file with the parts of three.js that it uses, as three-readers-bundle.js,
// so that reading a character needs no three.js installed.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { Loader, LoadingManager, Texture } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import type { Character } from "../core/character.js";
import { characterFromThree } from "../three/character-from-three.js";

/** Only shapes are drawn, so no image is opened. */
class NoTextures extends Loader {
  override load(): Texture {
    return new Texture();
  }
}

export function characterFromFbx(bytes: Uint8Array): Character {
  const manager = new LoadingManager().addHandler(/.*/, new NoTextures());
  return characterFromThree(new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, ""));
}

/** Each bone and mesh is named by its node's index, since three.js rewrites names. */
export async function characterFromGlb(bytes: Uint8Array): Promise<Character> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const { scene, parser } = await loader.parseAsync(new Uint8Array(bytes).buffer, "");
  scene.traverse((object) => {
    object.name = String(parser.associations.get(object)?.nodes ?? object.parent?.name);
  });
  return characterFromThree(scene);
}
