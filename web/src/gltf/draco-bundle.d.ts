// scripts/bundle-draco.mjs writes this module into dist/gltf, from the draco3dgltf package.
import type { DecoderModule } from "draco3dgltf";

export default function createDecoder(): Promise<DecoderModule>;
