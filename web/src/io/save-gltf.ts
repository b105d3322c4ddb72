import { analyseClip } from "../core/analysis.js";
import { firstPiece } from "../core/clip.js";
import { MarrowError, namedError } from "../core/error.js";
import type { Character, Clip } from "../core/model.js";
import { GENERATOR } from "../core/signature.js";
import { asGltfCharacter } from "../gltf/from-plain.js";
import { withAnimations, withoutMeshes } from "../gltf/prune.js";
import { checkedCharacter, type GltfCharacter, isGltfCharacter } from "../gltf/read-character.js";
import { checkHasImages } from "../gltf/read-container.js";
import { skeletonGlb } from "../gltf/skeleton-glb.js";
import { clipToVrma } from "../gltf/vrma.js";
import type { KeyCodec } from "../gltf/write-animations.js";
import { animatedCharacter, type NodeAnimation, nodesOf } from "../gltf/write-character.js";
import { editedResult, editedSource, editedWhole, type Entry, hasEdits } from "./edit-clips.js";
import { describeClip, fitClip } from "./fit-clip.js";
import { withFootMarkers } from "./foot-markers.js";
import { labelOf, warningsOfClip } from "./naming-clips.js";
import { keptTakes, ownIndices, staysBeside } from "./own-clips.js";
import type { Saved, SaveOptions } from "./types.js";

const COMPRESSED_MILLIMETRES = 1;

const vrmOf = (character: Character | undefined): GltfCharacter | undefined =>
  character && isGltfCharacter(character) && character.vrmVersion ? character : undefined;

async function codecFor(
  { tolerance, compress = false }: SaveOptions,
  metresPerUnit: number,
): Promise<KeyCodec | undefined> {
  if (tolerance === undefined && !compress) return;
  const { keyCodec } = await import("../gltf/key-codec.js");
  return keyCodec(tolerance ?? COMPRESSED_MILLIMETRES, compress, metresPerUnit);
}

/** With no animation added to carry the mark, the asset does. */
function withMark(character: GltfCharacter): GltfCharacter {
  const { json, binary } = character.container;
  const extras = { ...json.asset.extras, generator: GENERATOR, byteLength: binary.length };
  const marked = { ...json, asset: { ...json.asset, extras } };
  return { ...character, container: { ...character.container, json: marked } };
}

async function saveOnCharacter(
  given: Character,
  entries: Entry[],
  options: SaveOptions,
): Promise<Saved> {
  const { mesh = true } = options;
  const whole = isGltfCharacter(given) ? checkedCharacter(given) : asGltfCharacter(given);
  if (mesh) checkHasImages(whole.container);
  const codec = await codecFor(options, whole === given ? whole.rootScale : 1);
  const clips = entries.map(({ clip }) => clip);
  const own = await ownIndices(whole, clips);
  let character: GltfCharacter = mesh
    ? whole
    : {
        ...whole,
        morphs: [],
        expressions: undefined,
        container: await withoutMeshes(whole.container),
      };

  const added: NodeAnimation[] = (mesh ? keptTakes(given, clips, options) : []).map((take) => {
    const fitted = fitClip(take, whole, "none");
    return { clip: fitted.clip, nodes: nodesOf(fitted, whole) };
  });
  const saved: Omit<Saved, "bytes"> = { clips: [], warnings: [] };
  // For each of the file's own that is among the clips: whether it stays as the file has it.
  const stays = new Map<number | undefined, boolean>();
  const isSet = entries.length > 1;
  const add = async (entry: Entry, at: number): Promise<void> => {
    const fitted = fitClip(await editedSource(entry), whole, entry.cleanup);
    const isCopied =
      own[at] !== undefined && !fitted.source && !hasEdits(entry.edits) && !codec && mesh;
    if (!fitted.source) stays.set(own[at], isCopied || stays.get(own[at]) === true);
    const marked = isCopied ? fitted.clip : withFootMarkers(fitted.clip, fitted.stance);
    const { clip, ...facts } = await editedResult({ ...entry, clip: marked });
    let animation: NodeAnimation = { clip, nodes: nodesOf(fitted, whole) };
    if (entry.edits.rootMotion)
      [character, animation] = await (
        await import("../gltf/root-bone.js")
      ).onRootBone(character, animation);
    if (!isCopied) added.push(animation);
    saved.clips.push({ ...describeClip(clip, fitted), ...facts });
    saved.warnings.push(
      ...(isSet ? warningsOfClip(clip, fitted.warnings, whole) : fitted.warnings),
    );
  };
  for (const [at, entry] of entries.entries()) {
    await add(entry, at).catch((cause: unknown) => {
      throw isSet ? namedError(labelOf(entry.clip), cause) : cause;
    });
  }
  const container = withAnimations(
    character.container,
    ({ name }, index) => stays.get(index) ?? staysBeside(clips, options, name),
  );
  character = { ...character, container };
  const { bytes, warnings } = animatedCharacter(
    added.length > 0 ? character : withMark(character),
    added,
    codec,
  );
  return { bytes, clips: saved.clips, warnings: [...saved.warnings, ...warnings] };
}

export async function saveGlb(
  character: Character | undefined,
  entries: Entry[],
  options: SaveOptions,
): Promise<Saved> {
  if (character) return saveOnCharacter(character, entries, options);
  const sources = entries.map(({ clip }) => analyseClip(firstPiece(clip)));
  const edited = [];
  for (const entry of entries) edited.push(await editedWhole(entry, withFootMarkers));
  const { toWorld, metresPerUnit: m, warnings } = sources[0];
  const { isPlaced } = entries[0].clip;
  return {
    bytes: skeletonGlb(
      edited.map(({ clip }) => clip),
      isPlaced ? [m, 0, 0, 0, 0, m, 0, 0, 0, 0, m, 0, 0, 0, 0, 1] : toWorld,
      await codecFor(options, 1),
    ),
    clips: edited.map(({ clip, ...facts }, at) => ({
      ...describeClip(clip, { source: sources[at] }),
      ...facts,
    })),
    warnings: isPlaced ? [] : warnings,
  };
}

export function saveVrm(
  character: Character | undefined,
  entries: Entry[],
  options: SaveOptions,
): Promise<Saved> {
  if (vrmOf(character)) return saveOnCharacter(character!, entries, options);
  throw new MarrowError(
    "not-vrm",
    "a .vrm needs a character that is a VRM. Write a .glb, or a .vrma for an animation alone.",
  );
}

export function saveVrma(
  character: Character | undefined,
  clip: Clip,
  { cleanup }: SaveOptions,
): Saved {
  const { bytes, warnings, ...findings } = clipToVrma(clip, {
    cleanup,
    character: vrmOf(character),
  });
  return { bytes, clips: [describeClip(clip, findings)], warnings };
}
