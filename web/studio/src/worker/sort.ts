import { listNpz, MarrowError } from "marrow-motion";

import { checkLimit, MAX_FILE_BYTES } from "../../../../dist/core/limits.js";
import {
  baseName,
  type Character,
  failureOf,
  type Motion,
  type NamedFile,
  type Report,
  type Sorted,
} from "../model.js";
import { performerOf } from "./characters.js";
import { bytesOf } from "./files.js";
import { sourceOf } from "./motions.js";

type Kind = "file" | "keypoints" | "gltf" | "fbx" | "rig" | "body" | "fly";

const HEAD_BYTES = 256;
// Exporters leave a frame or two of the rest pose in a character.
const SHORTEST_ANIMATION_SECONDS = 0.1;

const SIDE_FILE = /\.(bin|png|jpe?g|webp|avif|ktx2|bmp|tga|tiff?|toml|json|np[yz])$/i;

/** An archive is told by one of its members. A fly's mesh belongs to its pack. */
const ARCHIVES: [member: string, kind: Kind | undefined][] = [
  ["bone_parent", "rig"],
  // A motion may bring its performer's own template.
  ["trans", "file"],
  ["v_template", "body"],
  ["bind_vertices", "body"],
  ["pts3d", "keypoints"],
  ["vert_slot", undefined],
];

async function kindOf(file: NamedFile): Promise<Kind | undefined> {
  // macOS leaves one of these beside each file that it copies.
  if (baseName(file.path).startsWith("._")) return undefined;
  const head = await file.blob.slice(0, HEAD_BYTES).text();
  if (/^(Kaydara FBX Binary|\s*; FBX )/.test(head)) return "fbx";
  if (head.startsWith("glTF")) return "gltf";
  if (/^\s*HIERARCHY/i.test(head)) return "file";
  if (head.startsWith("PK")) {
    const members = listNpz(await bytesOf(file)).map(({ name }) => name);
    const known = ARCHIVES.find(([member]) => members.includes(member));
    return known ? known[1] : "file";
  }
  if (/NUMPY[^]*'shape': \(\d+, \d+, 3\)/.test(head) && !/hands/.test(file.path))
    return "keypoints";
  // What is left is damaged or odd, and its reader can best say how.
  if (/\.(gltf|glb|vrm|vrma)$/i.test(file.path)) return "gltf";
  if (/\.fbx$/i.test(file.path)) return "fbx";
  if (/smpl[^/]*\.pkl$/i.test(file.path)) return "body";
  if (/\.(bvh|npz|pkl)$/i.test(file.path)) return "file";
  return baseName(file.path) === "model.toml" ? "fly" : undefined;
}

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join();

/** What a file holds. Each part is read in full, so that nothing broken joins the lists. */
async function contentsOf(
  kind: Kind,
  files: NamedFile[],
  repair: boolean,
): Promise<Omit<Sorted, "problems">> {
  const name = baseName(files[0].path);
  if (kind === "file" || kind === "keypoints") {
    const motion: Motion = { id: newId(), kind, name, files: [files[0]], repair };
    if (kind === "file") await sourceOf(motion, {});
    else await (await import("./fly.js")).recordingOf(motion);
    return { motions: [motion], characters: [] };
  }
  const character: Character = { id: newId(), kind, name, files };
  if (kind === "fly") {
    const { pack } = await (await import("./fly.js")).packOf(character);
    return { motions: [], characters: [{ ...character, name: pack.name }] };
  }
  if (kind !== "gltf" && kind !== "fbx") {
    await performerOf(character);
    return { motions: [], characters: [character] };
  }
  const { hasBody, animations } = await (await import("./gltf.js")).survey(character);
  const motions = animations.flatMap(({ title, seconds }, animation): Motion[] => {
    if (hasBody && seconds < SHORTEST_ANIMATION_SECONDS) return [];
    const label = hasBody || animations.length > 1 ? `${name}: ${title}` : name;
    return [{ id: character.id, kind, name: label, files, animation, animationName: title }];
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
    try {
      checkLimit(file.blob.size, MAX_FILE_BYTES, "its size in bytes");
      const kind = await kindOf(file);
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
      sorted.problems.push({ name, ...failureOf(error), file });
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
    sorted.problems.push({
      name: baseName(unexplained[0].path) + more,
      code: "unknown-file",
      message:
        "this is not a motion, a character, a body model or a fly pack. Open a side file together with the file that needs it.",
    });
  }
  return sorted;
}
