import { MarrowError } from "marrow-motion";
import { type FileKind, identify } from "marrow-motion/io";

import {
  baseName,
  type Character,
  failureOf,
  type Motion,
  type NamedFile,
  type Report,
  type Sorted,
} from "../model.js";
import { readTarget } from "./characters.js";
import { openedOf } from "./motions.js";

/** `maybe` is a kind of file that holds keypoints now and then, and is more often a side file. */
type Kind = "maybe" | "file" | "keypoints" | "gltf" | "fbx" | "rig" | "body" | "fly";

// Exporters leave a frame or two of the rest pose in a character.
const SHORTEST_ANIMATION_SECONDS = 0.1;

const SIDE_FILE = /\.(bin|png|jpe?g|webp|avif|ktx2|bmp|tga|tiff?|toml|json|np[yz])$/i;

const KINDS: Partial<Record<FileKind, Kind>> = {
  ...{ bvh: "file", "motion archive": "file", npz: "file", gltf: "gltf", fbx: "fbx" },
  ...{ "rig archive": "rig", "body model": "body", keypoints: "keypoints" },
  ...{ npy: "maybe", json: "maybe", table: "maybe" },
};

async function kindOf({ path, blob }: NamedFile): Promise<Kind | undefined> {
  // macOS leaves one of these beside each file that it copies.
  if (baseName(path).startsWith("._")) return undefined;
  if (baseName(path) === "model.toml") return "fly";
  if (/smpl[^/]*\.pkl$/i.test(path)) return "body";
  const { kind } = await identify(blob, { fileName: path });
  // These belong to a fly pack or a body.
  if (kind === "fly mesh" || (kind === "keypoints" && /hands[^/]*\.npy$/.test(path)))
    return undefined;
  // Where the name lies, `open` says what the file is.
  return KINDS[kind] ?? (/\.(bvh|npz|pkl|gltf|glb|vrma?|fbx)$/i.test(path) ? "file" : undefined);
}

const isUnknown = (error: unknown): boolean =>
  error instanceof MarrowError && error.code === "unknown-motion";

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join();

/** What a file holds. Each part is read in full, so that nothing broken joins the lists. */
async function contentsOf(
  kind: Kind,
  files: NamedFile[],
  repair: boolean,
): Promise<Omit<Sorted, "problems">> {
  const name = baseName(files[0].path);
  if (kind === "file" || kind === "keypoints" || kind === "maybe") {
    const motion: Motion = { id: newId(), kind: "file", name, files: [files[0]], repair };
    try {
      const { clips } = await openedOf(motion);
      const each = clips.map((clip, animation) => ({
        ...motion,
        name: `${name}: ${clip.name}`,
        animation,
      }));
      return { motions: clips.length > 1 ? each : [motion], characters: [] };
    } catch (error) {
      if (kind !== "keypoints" || !isUnknown(error)) throw error;
    }
    // Points that make no person are left for a fly.
    const recording: Motion = { ...motion, id: newId(), kind };
    await (await import("./fly.js")).recordingOf(recording);
    return { motions: [recording], characters: [] };
  }
  const character: Character = { id: newId(), kind, name, files };
  if (kind === "fly") {
    const { pack } = await (await import("./fly.js")).packOf(character);
    return { motions: [], characters: [{ ...character, name: pack.name }] };
  }
  if (kind !== "gltf" && kind !== "fbx") {
    await readTarget(character);
    return { motions: [], characters: [character] };
  }
  const { character: own, clips } = await openedOf(character);
  const hasBody = Boolean(own?.parts.length && own.boneNames.length > 1);
  const motions = clips.flatMap(({ name: title, frameCount, frameTime }, animation): Motion[] => {
    if (hasBody && (frameCount - 1) * frameTime < SHORTEST_ANIMATION_SECONDS) return [];
    const label = hasBody || clips.length > 1 ? `${name}: ${title}` : name;
    return [{ id: character.id, kind: "file", name: label, files, animation }];
  });
  if (hasBody || motions.length > 0) return { motions, characters: hasBody ? [character] : [] };
  throw new MarrowError(
    "bad-rig",
    "it has neither a body nor an animation. Export it with its skin.",
  );
}

/** A copy, since a picked file cannot be read again once it has been saved over. */
async function kept({ path, blob }: NamedFile): Promise<NamedFile> {
  return { path, blob: new Blob([await blob.arrayBuffer()]) };
}

/** Tells motions from characters by content. The rest may be what those need beside them. */
export async function sort(report: Report, given: NamedFile[], repair: boolean): Promise<Sorted> {
  // A folder's files come in no order.
  const inFolder = given.some(({ path }) => path.includes("/"));
  const files = inFolder ? given.toSorted((a, b) => a.path.localeCompare(b.path)) : given;
  const sorted: Sorted = { motions: [], characters: [], problems: [] };
  const strays: NamedFile[] = [];
  let needsCompanions = false;
  for (const [index, file] of files.entries()) {
    const name = baseName(file.path);
    report(`Reading ${name}`, (0.4 * (index + 0.25)) / files.length);
    let kind: Kind | undefined;
    try {
      kind = await kindOf(file);
      if (!kind) {
        strays.push(file);
        continue;
      }
      needsCompanions ||= kind === "body" || kind === "fly" || /\.(gltf|fbx)$/i.test(name);
      const own = [await kept(file), ...files.filter((other) => other !== file)];
      const { motions, characters } = await contentsOf(kind, own, repair);
      sorted.motions.push(...motions);
      sorted.characters.push(...characters);
    } catch (error) {
      if (kind === "maybe" && isUnknown(error) && files.length > 1) strays.push(file);
      else sorted.problems.push({ name, ...failureOf(error), file });
    }
  }
  // A folder holds all sorts, so its other files are named only when there was nothing else.
  const unexplained =
    strays.length === files.length
      ? strays
      : strays.filter(
          ({ path }) => !(needsCompanions && SIDE_FILE.test(path)) && !path.includes("/"),
        );
  if (unexplained.length > 0) {
    const more = unexplained.length > 1 ? ` and ${unexplained.length - 1} more` : "";
    const { description } = await identify(unexplained[0].blob);
    sorted.problems.push({
      name: baseName(unexplained[0].path) + more,
      code: "unknown-file",
      message: `this is not a motion, a character, a body model or a fly pack: it is ${description}. The page opens BVH, glTF, GLB, VRM, VRMA, FBX, npz, and keypoints in npy, JSON, CSV or TRC. Open a side file together with the file that needs it.`,
    });
  }
  return sorted;
}
