import { toRawCharacter } from "../core/checked.js";
import type { Warning } from "../core/error.js";
import type { Material, Wrap } from "../core/model.js";
import { readingGltf } from "./malformed.js";
import { characterOf, checkedCharacter, type GltfCharacter } from "./read-character.js";
import { colourOf, readMaterials } from "./read-materials.js";
import { readScene } from "./scene.js";

const WRAPS: Record<number, Wrap | undefined> = { 33071: "clamp", 33648: "mirror" };
const NEAREST = 9728;

/** Adds what drawing its base colours takes: UVs, vertex colours and materials. Warnings join its own. */
export async function withMaterials(character: GltfCharacter): Promise<GltfCharacter> {
  const { container } = checkedCharacter(character);
  toRawCharacter(character);
  const { json } = container;
  return readingGltf(async () => {
    const { mesh, faceMaterials } = await characterOf(await readScene(container), true);
    const { materials: read, images, warnings } = await readMaterials(container);
    const materials = read.map(({ name, colour, colourMap }, index): Material => {
      const own = json.materials?.[index] ?? {};
      const { factor, map } = colourOf(own);
      const sampler = json.samplers?.[json.textures?.[map?.index ?? -1]?.sampler ?? -1] ?? {};
      const isOpaque = (own.alphaMode ?? "OPAQUE") === "OPAQUE";
      return {
        name,
        colour: [colour[0], colour[1], colour[2], isOpaque ? 1 : Number(factor[3])],
        colourMap: images[colourMap ?? -1],
        isMapTranslucent: !isOpaque,
        alphaCutoff: own.alphaMode === "MASK" ? Number(own.alphaCutoff ?? 0.5) : undefined,
        isOneSided: !own.doubleSided,
        wraps: [WRAPS[sampler.wrapS ?? 0] ?? "repeat", WRAPS[sampler.wrapT ?? 0] ?? "repeat"],
        isPixelated: sampler.magFilter === NEAREST,
      };
    });
    const all: Warning[] = [...(character.warnings ?? []), ...warnings];
    const { uvs, colours } = mesh;
    return {
      ...character,
      mesh: { ...character.mesh, uvs, colours },
      faceMaterials,
      materials,
      warnings: all,
    };
  });
}
