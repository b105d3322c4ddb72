import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { known } from "../../core/options.js";
import { fromRawArray, type RawArray } from "../../core/raw-array.js";
import { ik } from "../native.js";
import * as assets from "./assets.js";
import * as field from "./fields.js";
import {
  blaming,
  type FileShelf,
  findPackFiles,
  type FlyPackOptions,
  type TextFile,
} from "./pack-files.js";
import { type PointSkeleton, readSkeleton } from "./skeleton.js";

/** A model bound to a skeleton of tracked points. It needs no disposing, and cannot be cloned. */
export interface FlyPack {
  readonly name: string;
  readonly skeleton: PointSkeleton;
  readonly legNames: string[];
  readonly chainNames: string[];
  /** The parts of the mesh that can be hidden. */
  readonly partNames: string[];
}

export interface PackContent extends assets.Manifest {
  template: assets.Template;
  articulation: assets.Articulation;
  binding: assets.Binding;
  bindingPath: string;
  skeleton: PointSkeleton;
  mesh: { path: string; bytes: Uint8Array; pointNames: string[]; partNames: string[] };
  /** Flat xyz, in the order of the mesh's points. */
  restPoints: Float64Array;
}

// Out of the user's reach, what was checked once stays sound.
const contents = /* @__PURE__ */ new WeakMap<FlyPack, PackContent>();

export function contentOf(pack: FlyPack): PackContent {
  return contents.get(pack) ?? check.refuse("pack", "what readFlyPack returned", pack);
}

function readMesh(
  { path, bytes }: { path: string; bytes: Uint8Array },
  skeleton: PointSkeleton,
): Pick<PackContent, "mesh" | "restPoints"> {
  const { restPoints, point_names, part_names } = ik.api.summariseFlyMesh(bytes);
  const texts = (raw: RawArray | undefined): string[] | undefined =>
    raw && (fromRawArray(raw).data as string[]);
  const pointNames = texts(point_names) ?? skeleton.pointNames;
  if (restPoints.length !== pointNames.length * 3) {
    const message = `kp_neutral has ${restPoints.length / 3} points, for ${pointNames.length} names.`;
    throw new MarrowError("bad-pack", message);
  }
  const partNames = texts(part_names) ?? [];
  return { mesh: { path, bytes: new Uint8Array(bytes), pointNames, partNames }, restPoints };
}

export function packFromShelf(shelf: FileShelf, options: FlyPackOptions): FlyPack {
  known(options, { model: 1, skeleton: 1 });
  for (const key of ["model", "skeleton"] as const) {
    if (options[key] !== undefined) field.text(options[key], key);
  }
  const files = findPackFiles(shelf, options);
  const read = <T>({ path, content }: TextFile, reader: (content: field.Table) => T): T =>
    blaming(path, () => reader(content));
  const manifest = read(files.manifest, assets.readManifest);
  const template = read(files.template, assets.readTemplate);
  const articulation = read(files.articulation, assets.readArticulation);
  const binding = read(files.binding, assets.readBinding);
  const skeleton = read(files.skeleton, (content) => readSkeleton(content, files.skeletonName));
  read(files.manifest, () =>
    field.chosen(manifest.anchors, "anchors", [...articulation.bodies.keys()]),
  );
  const mesh = blaming(files.mesh.path, () => readMesh(files.mesh, skeleton));
  const pack = {
    name: files.modelName,
    skeleton: structuredClone(skeleton),
    legNames: template.legs.map((leg) => leg.name),
    chainNames: articulation.chains.map((chain) => chain.name),
    partNames: [...mesh.mesh.partNames],
  };
  const bindingPath = files.binding.path;
  contents.set(pack, {
    ...manifest,
    ...mesh,
    template,
    articulation,
    binding,
    bindingPath,
    skeleton,
  });
  return pack;
}

/**
 * Reads a pack from its files, by their paths. They may be in their folders, under any common one,
 * or have only their names. Other files among them are passed over.
 */
export function readFlyPack(
  files: Record<string, check.Bytes | string> | Map<string, check.Bytes | string>,
  options: FlyPackOptions = {},
): FlyPack {
  const pairs = files instanceof Map ? [...files] : Object.entries(check.object(files, "files"));
  const shelf: FileShelf = new Map();
  for (const [path, file] of pairs) {
    const steps = field.text(path, "each path").split(/[\\/]/);
    const bytes =
      typeof file === "string" ? new TextEncoder().encode(file) : check.bytes(file, path);
    shelf.set(steps.filter((step) => step !== "" && step !== ".").join("/"), () => bytes);
  }
  return packFromShelf(shelf, options);
}
