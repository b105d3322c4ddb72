import type { Warning } from "../core/error.js";
import type { Character, Morph } from "../core/model.js";

/** CozyClay has a vertex for each corner of an FBX's faces. */
function byCorner(loaded: Character, { mesh, morphs, materials, faceMaterials }: Character): Character {
  const corners = mesh.faces!;
  const spread = (values: Float32Array | undefined, width: number): Float32Array | undefined =>
    values && new Float32Array(corners.length * width).map((_, at) => values[corners[Math.floor(at / width)] * width + (at % width)]);
  const spreadMorph = (morph: Morph): Morph => {
    const rows = new Int32Array(mesh.positions.length / 3).fill(-1);
    morph.vertices.forEach((vertex, row) => (rows[vertex] = row));
    const vertices = corners.map((_, corner) => corner).filter((corner) => rows[corners[corner]] >= 0);
    const offsets = new Float32Array(vertices.length * 3).map(
      (_, at) => morph.offsets[rows[corners[vertices[Math.floor(at / 3)]]] * 3 + (at % 3)],
    );
    return { ...morph, vertices, offsets };
  };
  return {
    ...loaded,
    mesh: { ...loaded.mesh, uvs: spread(mesh.uvs, 2), colours: spread(mesh.colours, 3) },
    morphs: morphs?.map(spreadMorph),
    materials,
    faceMaterials,
  };
}

/** Gives `loaded`, which `asCozyClayLoads` made of `whole`, its materials and morphs. */
export async function withLook(
  loaded: Character,
  whole: Character,
): Promise<{ character: Character; warnings: Warning[] }> {
  if (whole.savedPose) return { character: byCorner(loaded, whole), warnings: [] };
  if (!("container" in whole)) return { character: loaded, warnings: [] };
  const { withMaterials } = await import("../gltf/with-materials.js");
  const character = await withMaterials({ ...(whole as Parameters<typeof withMaterials>[0]), warnings: [] });
  return { character, warnings: character.warnings };
}
