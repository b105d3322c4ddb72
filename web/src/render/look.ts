// What a renderer is told of its subject's colours and labels.
import * as check from "../core/checks.js";
import type { Character, Material, MeshPart, Wrap } from "../core/model.js";
import { analyseTarget, measureTarget } from "../core/retarget.js";
import type { BoneMap } from "../core/roles.js";
import { BODY_PARTS, partsOfBones, PROP_PART } from "./parts.js";

const WRAPS: Wrap[] = ["repeat", "clamp", "mirror"];
const PALETTE = /* @__PURE__ */ BODY_PARTS.flatMap(({ colour }) => colour);
// CozyClay's clay, and the darker shade that it gives Mixamo's joint shells.
const CLAY = [231, 227, 220, 186, 183, 177];
// Nothing is blended, so what is translucent is either there or not.
const TRANSLUCENT_CUTOFF = 0.5;

export function plainLook(vertexCount: number, pieces: MeshPart[] = []): object {
  const clayTones = new Uint8Array(vertexCount).fill(1);
  for (const { name, firstVertex, vertexCount: count } of pieces) {
    if (/_Joints$/i.test(name)) clayTones.fill(2, firstVertex, firstVertex + count);
  }
  return { palette: PALETTE, clay: CLAY, clayTones };
}

function materialsOf(given: Material[] = []): { materials: object[]; images: Uint8Array[] } {
  if (!Array.isArray(given)) check.refuse("character.materials", "an array", given);
  const images: Uint8Array[] = [];
  const materials = Array.from(given, (material, index) => {
    const name = `character.materials[${index}]`;
    const { colourMap, wraps = ["repeat", "repeat"], alphaCutoff } = check.object(material, name);
    const bytes = colourMap && check.bytes(colourMap, `${name}.colourMap`);
    const earlier = images.findIndex(
      (image) =>
        image.buffer === bytes?.buffer &&
        image.byteOffset === bytes.byteOffset &&
        image.length === bytes.length,
    );
    return {
      colour: check.numbers(material.colour, `${name}.colour`, 4),
      image: bytes && earlier < 0 ? images.push(bytes) - 1 : earlier,
      wraps: [0, 1].map((axis) => check.choice(wraps?.[axis], `each of ${name}.wraps`, WRAPS)),
      cutoff: check.finite(alphaCutoff ?? TRANSLUCENT_CUTOFF, `${name}.alphaCutoff`),
      hasMapAlpha: Boolean(material.isMapTranslucent),
      isPixelated: Boolean(material.isPixelated),
      isOneSided: Boolean(material.isOneSided),
    };
  });
  return { materials, images };
}

/** For each label, `Carries` of src/render/labels.h. */
const carries = (): number[] => [
  0,
  ...BODY_PARTS.map(({ name }) => (/head|Foot/.test(name) ? 0 : name.endsWith("Hand") ? 2 : 1)),
];

/** The character has been checked. */
export function characterLook(character: Character, boneMap: BoneMap | undefined): object {
  const { boneNames, boneParents, restMatrices, rootScale, mesh, parts } = character;
  check.strings(
    parts.map(({ name }) => name),
    "the names of character.parts",
    parts.length,
  );
  const { humanoid } = analyseTarget({ ...character, boneMap });
  const bones = humanoid && { boneNames, boneParents, restMatrices, boneMap: humanoid.boneMap };
  return {
    ...plainLook(mesh.positions.length / 3, parts),
    ...materialsOf(character.materials),
    palette: [...PALETTE, ...PROP_PART.colour],
    parts: partsOfBones(boneParents, humanoid),
    propLabel: PROP_PART.label,
    carries: bones ? carries() : [],
    legMetres: bones ? measureTarget(bones).legLength * rootScale : 0,
  };
}
