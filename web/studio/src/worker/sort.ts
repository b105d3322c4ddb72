import { type FileKind, identify, unzip } from "marrow-motion/io";

import {
  baseName,
  failureOf,
  type NamedFile,
  type Reading,
  type Report,
  type Sorted,
} from "../model.js";
import { contentsOf, isUnknown, type Kind } from "./contents.js";

const SIDE_FILE = /\.(bin|png|jpe?g|webp|avif|ktx2|bmp|tga|tiff?|toml|json|np[yz])$/i;
const LACKS_A_FILE = ["pack-missing-file", "gltf-missing-file"];

const KINDS: Partial<Record<FileKind, Kind | "zip">> = {
  ...{ bvh: "file", "motion archive": "file", npz: "file", gltf: "gltf", fbx: "fbx" },
  ...{ "rig archive": "rig", "body model": "body", keypoints: "keypoints" },
  ...{ npy: "maybe", json: "maybe", table: "maybe", zip: "zip" },
};

async function kindOf({ path, blob }: NamedFile): Promise<Kind | "zip" | undefined> {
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

/** A copy, since a picked file cannot be read again once it has been saved over. */
async function kept({ path, blob }: NamedFile): Promise<NamedFile> {
  return { path, blob: new Blob([await blob.arrayBuffer()]) };
}

/** Each file with its kind. A zip archive opens as the folder that it would unpack to. */
async function unpacked(
  given: NamedFile[],
  problems: Sorted["problems"],
  opensZips = true,
): Promise<Map<NamedFile, Kind | undefined>> {
  const kinds = new Map<NamedFile, Kind | undefined>();
  // A folder's files come in no order.
  const inFolder = given.some(({ path }) => path.includes("/"));
  for (const file of inFolder ? given.toSorted((a, b) => a.path.localeCompare(b.path)) : given) {
    try {
      const kind = await kindOf(file);
      if (kind !== "zip" || !opensZips) {
        kinds.set(file, kind === "zip" ? undefined : kind);
        continue;
      }
      const members = (await unzip(file.blob)).map(({ path, bytes }) => ({
        path: `${file.path.replace(/\.zip$/i, "")}/${path.replaceAll("\\", "/")}`,
        blob: new Blob([bytes as BlobPart]),
      }));
      for (const entry of await unpacked(members, problems, false)) kinds.set(...entry);
    } catch (error) {
      problems.push({ name: baseName(file.path), ...failureOf(error) });
    }
  }
  return kinds;
}

async function strayProblem(strays: NamedFile[]): Promise<Sorted["problems"][number]> {
  const more = strays.length > 1 ? ` and ${strays.length - 1} more` : "";
  const { description } = await identify(strays[0].blob);
  const advice = strays.some(({ path }) => SIDE_FILE.test(path))
    ? "If it belongs to a glTF, an FBX, a body model or a fly pack, open that next."
    : "The page opens BVH, glTF, GLB, VRM, VRMA, FBX, npz, zip, and keypoints in npy, JSON, CSV or TRC.";
  return {
    name: baseName(strays[0].path) + more,
    code: "unknown-file",
    message: `this is not a motion or a character: it is ${description}. ${advice}`,
  };
}

interface SoFar {
  reading: Reading;
  /** Of the clips in the list. */
  names: string[];
  /** A phone picks from one folder at a time, so these are tried again with each new pick. */
  waiting: NamedFile[];
}

/** Tells motions from characters by content. The rest may be what those need beside them. */
export async function sort(report: Report, given: NamedFile[], soFar: SoFar): Promise<Sorted> {
  const sorted: Sorted = { clips: [], characters: [], problems: [], waiting: [] };
  const earlier = soFar.waiting.filter((old) => given.every(({ path }) => path !== old.path));
  const kinds = await unpacked([...given, ...earlier], sorted.problems);
  const files = [...kinds.keys()];
  const isSide = (file: NamedFile): boolean => !earlier.includes(file) && SIDE_FILE.test(file.path);
  const strays = files.filter((file) => !kinds.get(file));
  let needsCompanions = false;
  for (const [index, [file, kind]] of [...kinds].entries()) {
    // One that waits is tried only when something has come that may be what it lacks.
    if (kind && earlier.includes(file) && !files.some(isSide)) sorted.waiting.push(file);
    if (!kind || sorted.waiting.includes(file)) continue;
    const name = baseName(file.path);
    report(`Reading ${name}`, (0.4 * (index + 0.25)) / files.length);
    needsCompanions ||= kind === "body" || kind === "fly" || /\.(gltf|fbx)$/i.test(name);
    const others = files.filter((other) => other !== file);
    try {
      const names = [...soFar.names, ...sorted.clips.map((clip) => clip.name)];
      const found = await contentsOf(kind, [await kept(file), ...others], soFar.reading, names);
      sorted.clips.push(...found.clips);
      sorted.characters.push(...found.characters);
    } catch (error) {
      const failure = failureOf(error);
      if (kind === "maybe" && isUnknown(error)) strays.push(file);
      else if (LACKS_A_FILE.includes(failure.code)) {
        sorted.waiting.push(file);
        sorted.problems.push({ name, ...failure, message: `${failure.message} Open that next.` });
      } else {
        const companions = others.filter((other) => !kinds.get(other));
        sorted.problems.push({ name, ...failure, files: [file, ...companions] });
      }
    }
  }
  const isTaken = needsCompanions && sorted.characters.length > 0 && sorted.waiting.length === 0;
  if (!isTaken)
    sorted.waiting.push(
      ...strays.filter(({ path }) => SIDE_FILE.test(path) && !path.includes("/")),
    );
  // A folder holds all sorts, so its other files are named only when there was nothing else.
  const isAllStray =
    !needsCompanions && files.every((file) => strays.includes(file) || earlier.includes(file));
  const unexplained = strays.filter(
    (file) =>
      !earlier.includes(file) &&
      (isAllStray || !(file.path.includes("/") || (needsCompanions && isSide(file)))),
  );
  if (unexplained.length > 0) sorted.problems.push(await strayProblem(unexplained));
  return sorted;
}
