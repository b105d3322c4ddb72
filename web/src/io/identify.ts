// The one place that tells what kind of file some bytes are.
import * as check from "../core/checks.js";
import { checkLimit, MAX_FILE_BYTES } from "../core/limits.js";
import { core, init } from "../core/native.js";
import { known } from "../core/options.js";

export type FileKind =
  | "bvh"
  | "gltf"
  | "fbx"
  | "motion archive"
  | "rig archive"
  | "body model"
  | "keypoints"
  | "fly mesh"
  | "npz"
  | "npy"
  | "json"
  | "table"
  | "pickle"
  | "zip"
  | "other";

export interface FileIdentity {
  kind: FileKind;
  /** What it is, to follow "this is". */
  description: string;
}

const HEAD_BYTES = 4096;

const DESCRIPTIONS: Record<FileKind, string> = {
  bvh: "a BVH motion",
  gltf: "a glTF",
  fbx: "an FBX",
  "motion archive": "an npz of motion",
  "rig archive": "a rig archive",
  "body model": "a body model",
  keypoints: "an array of 3D points",
  "fly mesh": "the mesh of a fly pack",
  npz: "an npz of other arrays",
  npy: "one numpy array (npy)",
  json: "JSON",
  table: "a table in CSV or TRC",
  pickle: "a pickle, which is never opened",
  zip: "a zip archive (unpack it first)",
  other: "of no kind that is known",
};

/** An archive is told by one of its members. A motion may bring its performer's own template. */
const ARCHIVES: [members: string[], kind: FileKind][] = [
  [["bone_parent", "prep_bone", "bone_rest_local"], "rig archive"],
  [
    [
      "trans",
      "poses",
      "pose_body",
      "body_pose",
      "local_rot_mats",
      "global_rot_mats",
      "posed_joints",
    ],
    "motion archive",
  ],
  [["v_template", "bind_vertices"], "body model"],
  [["pts3d"], "keypoints"],
  [["vert_slot"], "fly mesh"],
];

/** Files that are often taken for one of ours. */
const OTHERS: [start: RegExp, description: string][] = [
  [/^$/, "an empty file"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer (fetch the file with git lfs pull)"],
  [/^\s*<(!doctype html|html)/i, "a web page (download the raw file)"],
  [/<COLLADA/, "a COLLADA file"],
  [/^BLENDER/, "a Blender file (export it as glTF)"],
  [/^(PXR-USDC|#usda)/, "a USD file"],
  [/^Vocaloid Motion Data/, "an MMD motion (VMD)"],
  [/^(PMX |Pmd)/, "an MMD model"],
  [/^:(FULLY-SPECIFIED|bonedata|root\s)/m, "an Acclaim file (ASF or AMC)"],
  [/^%YAML[^]*unity3d/, "a Unity asset"],
  [/^Ogawa/, "an Alembic file"],
  [/^.PNG\r\n/, "a PNG image"],
  [/^.{6}(JFIF|Exif)/s, "a JPEG image"],
  [/^.{4}ftyp/s, "a video"],
  [/^%PDF/, "a PDF"],
  [/^(mtllib |v -?\d)/m, "an OBJ mesh, which has no bones"],
  [/^ply\r?\n/, "a PLY mesh, which has no bones"],
];

const BY_ENDING: Record<string, FileKind> = {
  ...{ bvh: "bvh", gltf: "gltf", glb: "gltf", vrm: "gltf", vrma: "gltf", fbx: "fbx" },
  ...{ npz: "motion archive", npy: "npy", json: "json", csv: "table", tsv: "table", trc: "table" },
};

const identity = (kind: FileKind, description = DESCRIPTIONS[kind]): FileIdentity => ({
  kind,
  description,
});

function ofArchive(bytes: Uint8Array): FileIdentity {
  const names = core.api.zipNames(bytes);
  if (names.some((name) => name.endsWith("/data.pkl"))) return identity("pickle");
  if (/\.usd[ac]?$/.test(names[0] ?? "")) return identity("other", "a USDZ file");
  const found = ARCHIVES.find(([members]) =>
    members.some((member) => names.includes(`${member}.npy`)),
  );
  return identity(found?.[1] ?? (names.every((name) => name.endsWith(".npy")) ? "npz" : "zip"));
}

function byContent(bytes: Uint8Array): FileIdentity | undefined {
  const head = new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
  if (head.startsWith("PK")) return ofArchive(bytes);
  if (head.startsWith("NUMPY", 1))
    return identity(/'shape': \(\d+, \d+, 3\)/.test(head) ? "keypoints" : "npy");
  if (head.startsWith("glTF")) return identity("gltf");
  if (/^\s*\[\s*([[{]|null)/.test(head)) return identity("json");
  if (head.trimStart().startsWith("{"))
    return identity(/"asset"\s*:/.test(new TextDecoder().decode(bytes)) ? "gltf" : "json");
  // UTF-16 has a zero beside each letter. The reader then says which encoding to name.
  const narrow = head.replaceAll("\0", "");
  if (/^[\s\uFFFD]*(Kaydara FBX Binary|; FBX |FBXHeaderExtension:)/m.test(narrow))
    return identity("fbx");
  if (/^[\s\uFFFD]*HIERARCHY\b/im.test(narrow)) return identity("bvh");
  if (bytes[0] === 0x80 && bytes[1] <= 5) return identity("pickle");
  if (bytes[0] === 0x1f && bytes[1] === 0x8b)
    return identity("other", "compressed with gzip (unpack it first)");
  if (bytes[0] === 2 && bytes[1] === 0x50) return identity("other", "a C3D file of markers");
  if (/^[\s\uFFFD"]*PathFileType/.test(narrow)) return identity("table");
  const other = OTHERS.find(([start]) => start.test(head));
  return other && identity("other", other[1]);
}

/** Text with a line of many fields. */
function isTable(bytes: Uint8Array): boolean {
  const head = new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
  return (
    !head.includes("\0") &&
    head.split(/[\r\n]/).filter((line) => line.split(/[,;\t]/).length > 4).length >
      Number(head.length < HEAD_BYTES)
  );
}

/** By content, because names lie. A file that is too damaged for that goes by its name, so that its reader says what is wrong. */
export function identityOfBytes(bytes: Uint8Array, fileName = ""): FileIdentity {
  checkLimit(bytes.length, MAX_FILE_BYTES, "the file's size in bytes");
  const ending = /\.(\w+)$/.exec(fileName.toLowerCase())?.[1] ?? "";
  const usual = Object.hasOwn(BY_ENDING, ending) ? BY_ENDING[ending] : undefined;
  return byContent(bytes) ?? identity(usual ?? (isTable(bytes) ? "table" : "other"));
}

/** A file's bytes or text, or a `Blob` or `File`. */
export type FileContent = check.Bytes | string | Blob;

export async function bytesOf(file: FileContent): Promise<Uint8Array> {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (!(file instanceof Blob)) return check.bytes(file, "file");
  checkLimit(file.size, MAX_FILE_BYTES, "the file's size in bytes");
  return new Uint8Array(await file.arrayBuffer());
}

export function fileNameOf(file: FileContent, given: unknown): string | undefined {
  return (
    checkedFileName(given) ?? (file instanceof Blob ? (file as Partial<File>).name : undefined)
  );
}

export function checkedFileName(name: unknown): string | undefined {
  return name === undefined || typeof name === "string"
    ? name
    : check.refuse("fileName", "a string", name);
}

/** What kind of file this is, without parsing it. */
export async function identify(
  file: FileContent,
  options: { fileName?: string | undefined } = {},
): Promise<FileIdentity> {
  const { fileName } = known(options, { fileName: 1 });
  await init();
  return identityOfBytes(await bytesOf(file), fileNameOf(file, fileName));
}
