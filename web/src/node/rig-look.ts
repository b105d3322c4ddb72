import type { Warning } from "../core/error.js";
import type { Character, Morph } from "../core/model.js";
import type { GltfCharacter } from "../gltf/read-character.js";

/** The same morph, of a mesh that has a vertex for each corner of its faces. */
function byCorner(morph: Morph, { faces, positions }: Character["mesh"]): Morph {
  const corners = faces!;
  const rows = new Int32Array(positions.length / 3).fill(-1);
  morph.vertices.forEach((vertex, row) => (rows[vertex] = row));
  const vertices = corners
    .map((_, corner) => corner)
    .filter((corner) => rows[corners[corner]] >= 0);
  const offsets = new Float32Array(vertices.length * 3).map(
    (_, at) => morph.offsets[rows[corners[vertices[Math.floor(at / 3)]]] * 3 + (at % 3)],
  );
  return { ...morph, vertices, offsets };
}

/** Gives `loaded`, which `asCozyClayLoads` made of `whole`, its materials and morphs. */
export async function withLook(
  loaded: Character,
  whole: Character,
  splitsCorners: boolean,
): Promise<{ character: Character; warnings: Warning[] }> {
  if (whole.savedPose) {
    const { mesh, materials, faceMaterials } = whole;
    const morphs = whole.morphs?.map((morph) => (splitsCorners ? byCorner(morph, mesh) : morph));
    return { character: { ...loaded, morphs, materials, faceMaterials }, warnings: [] };
  }
  if (!("container" in whole)) return { character: loaded, warnings: [] };
  const { withMaterials } = await import("../gltf/with-materials.js");
  const character = await withMaterials({ ...(whole as GltfCharacter), warnings: [] });
  return { character, warnings: character.warnings };
}
