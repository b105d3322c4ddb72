// An FBX's materials with their images, which are embedded or lie beside it.
import * as check from "../core/checks.js";
import { baseName } from "../core/paths.js";
import { messageOf, type Warning } from "../core/error.js";
import { imageKind } from "../core/images.js";
import { checkLimit, MAX_INFLATED_BYTES } from "../core/limits.js";
import type { Material } from "../core/model.js";
import { withoutUndefined } from "../core/options.js";
import type { RawMaterial } from "../core/raw-types.js";
import type { FileReader } from "../core/file-reader.js";
import type { RawFbxScene, RawImage } from "./fbx-reader.js";

const NONE = new Uint8Array();
const PNG_COLOUR_TYPE_BYTE = 25;
const OPAQUE_PNG_TYPES = [0, 2];

const nameOf = ({ relativePath, path }: RawImage): string =>
  baseName(relativePath) || baseName(path);

/** The paths are from another machine, so only what leads down from the file's folder is tried. */
function placesOf(image: RawImage, stem: string | undefined): string[] {
  const name = nameOf(image);
  const [relative, whole] = [image.relativePath, image.path].map((path) => path.split(/[/\\]/));
  const places = [
    relative,
    [name],
    ...[relative, whole].map((parts) => parts.slice(-2)),
    ...[...(stem ? [`${stem}.fbm`] : []), "textures", "Textures"].map((folder) => [folder, name]),
  ];
  const leadsDown = (parts: string[]): boolean => parts.every((part) => !/^(\.\.)?$|:/.test(part));
  return [...new Set(places.filter(leadsDown).map((parts) => parts.join("/")))];
}

/** Gives each image once, as a PNG or JPEG file. */
class ImageCache {
  readonly warnings: Warning[] = [];
  readonly #files = new Map<number, Uint8Array | undefined>();
  readonly #maps = new Map<string, Uint8Array | undefined>();
  #bytes = 0;

  constructor(
    private readonly file: Uint8Array,
    private readonly images: RawImage[],
    private readonly readFile: FileReader | undefined,
    private readonly stem: string | undefined,
  ) {}

  /** Nothing, and a warning, for an image that is absent or cannot be decoded. */
  async map(index: number | undefined, opacity?: number): Promise<Uint8Array | undefined> {
    const key = `${index} ${opacity}`;
    if (!this.#maps.has(key))
      this.#maps.set(key, this.#counted(await this.#convert(index, opacity)));
    return this.#maps.get(key);
  }

  async #convert(
    index: number | undefined,
    opacity: number | undefined,
  ): Promise<Uint8Array | undefined> {
    const [colour, alpha] = [await this.#source(index), await this.#source(opacity)];
    if (opacity !== undefined && !alpha) return;
    if (!alpha && (!colour || imageKind(colour))) return colour;
    const decoder = await import("./image-decoder.js");
    await decoder.init();
    try {
      return decoder.images.api.textureAsPng(colour ?? NONE, alpha ?? NONE);
    } catch (cause) {
      this.#warn((opacity ?? index)!, messageOf(cause));
    }
  }

  async #source(index: number | undefined): Promise<Uint8Array | undefined> {
    if (index === undefined) return;
    if (!this.#files.has(index)) {
      const found = await this.#find(this.images[index]).catch((cause: unknown) =>
        this.#warn(index, messageOf(cause)),
      );
      this.#files.set(index, this.#counted(found));
    }
    return this.#files.get(index);
  }

  async #find(image: RawImage): Promise<Uint8Array> {
    const { start, length, base64 } = image;
    if (length > 0) return new Uint8Array(this.file.subarray(start, start + length));
    if (base64.length > 0)
      return Uint8Array.from(base64.map(atob).join(""), (letter) => letter.charCodeAt(0));
    if (!this.readFile)
      throw new Error("it is not embedded. Pass a readFile option that supplies it.");
    for (const path of placesOf(image, this.stem)) {
      try {
        return check.bytes(await this.readFile(path), "what readFile returns");
      } catch {
        // It may be in the next place.
      }
    }
    throw new Error("it is neither embedded nor beside the file. Put it in the same folder.");
  }

  #counted(image: Uint8Array | undefined): Uint8Array | undefined {
    checkLimit((this.#bytes += image?.length ?? 0), MAX_INFLATED_BYTES, "the size of its textures");
    return image;
  }

  #warn(index: number, reason: string): undefined {
    const message = `the texture "${nameOf(this.images[index])}" is left out: ${reason}`;
    this.warnings.push({ code: "missing-texture", message });
  }
}

async function materialOf(
  raw: RawMaterial,
  cache: ImageCache,
  tintsMaps: boolean,
): Promise<Material> {
  const { name, opacity, roughness, metalness, opacityMap } = raw;
  const plain = await cache.map(raw.colourMap);
  const sharesImage = opacityMap !== undefined && opacityMap === raw.colourMap;
  const merged =
    opacityMap === undefined || sharesImage
      ? undefined
      : await cache.map(plain && raw.colourMap, opacityMap);
  const hasOwnAlpha =
    sharesImage &&
    plain &&
    imageKind(plain) === "png" &&
    !OPAQUE_PNG_TYPES.includes(plain[PNG_COLOUR_TYPE_BYTE]);
  const isMapTranslucent = Boolean(merged ?? hasOwnAlpha);
  const emissionMap = await cache.map(raw.emissionMap);
  // A map stands in for the value that it is connected to.
  const beside = (map: unknown, values: ArrayLike<number>): [number, number, number] =>
    map && !tintsMaps ? [1, 1, 1] : [values[0], values[1], values[2]];
  const emission = beside(emissionMap, raw.emission);
  return withoutUndefined({
    name,
    colour: [
      ...beside(plain, raw.colour),
      (merged ?? (sharesImage && plain)) && !tintsMaps ? 1 : opacity,
    ],
    colourMap: merged ?? plain,
    isMapTranslucent: isMapTranslucent || undefined,
    normalMap: await cache.map(raw.normalMap),
    emission: emission.some(Boolean) ? emission : undefined,
    emissionMap,
    roughness,
    metalness,
  });
}

/** `stem` is the file's name without its ending. */
export async function readMaterials(
  file: Uint8Array,
  { materials: raw, images, tintsMaps }: RawFbxScene,
  readFile: FileReader | undefined,
  stem: string | undefined,
): Promise<{ materials: Material[]; warnings: Warning[] }> {
  const cache = new ImageCache(file, images, readFile, stem);
  const materials = [];
  for (const material of raw) materials.push(await materialOf(material, cache, tintsMaps));
  return { materials, warnings: cache.warnings };
}
