import * as check from "../core/checks.js";
import { known } from "../core/options.js";
import { render } from "./native.js";

/** sRGB, from 0 to 255. */
export type Rgb = readonly [red: number, green: number, blue: number];

/** Rows from the top, with a pixel's channels side by side. */
export interface Image<Data = Uint8Array> {
  width: number;
  height: number;
  channels: number;
  data: Data;
}

export function checkedPixels<Data>(data: Data, name: string, kind: string, length: number): Data {
  const given = check.typedArrayName(data)?.replace("Clamped", "");
  if (given === kind && (data as Uint8Array).length === length) return data;
  return check.refuse(name, `a ${kind} of length ${length}`, data);
}

export function checkedImage<Data>(
  image: Image<Data>,
  kind: string,
  channels: number[],
): Image<Data> {
  const width = check.integer(image.width, "image.width", 1);
  const height = check.integer(image.height, "image.height", 1);
  render.api.checkImageSize(width, height);
  if (!channels.includes(image.channels)) {
    check.refuse("image.channels", channels.join(" or "), image.channels);
  }
  const data = checkedPixels(image.data, "image.data", kind, width * height * image.channels);
  return { width, height, channels: image.channels, data };
}

/** Grey, RGB or RGBA bytes as a PNG. Floats are a depth image: 16-bit grey, in thousandths. */
export function encodePng(image: Image<Uint8Array | Uint8ClampedArray | Float32Array>): Uint8Array {
  return check.typedArrayName(check.object(image, "image").data) === "Float32Array"
    ? render.api.pngOfDepth(checkedImage(image, "Float32Array", [1]))
    : render.api.pngOfBytes(checkedImage(image, "Uint8Array", [1, 3, 4]));
}

/** A PNG, JPEG, BMP or TGA file as RGB. With a `size`, its middle is scaled to cover that. */
export function decodeImage(file: check.Bytes, size?: { width: number; height: number }): Image {
  const bytes = check.bytes(file, "file");
  if (size === undefined) return render.api.decodeImage(bytes, undefined);
  const width = check.integer(check.object(size, "size").width, "size.width", 1);
  const height = check.integer(size.height, "size.height", 1);
  return render.api.decodeImage(bytes, { width, height, channels: 3 });
}

export interface PointOptions {
  /** The point that each is joined to by a line, or -1. */
  parents?: ArrayLike<number> | undefined;
  /** Flat sRGB bytes: one colour, or one for each point. */
  colours?: ArrayLike<number> | undefined;
  /** Pixels: 3 by default. */
  radius?: number | undefined;
}

/** Draws dots over an RGB image, for u, v and depth as `projectPoints` gives them. */
export function drawPoints(
  image: Image,
  points: ArrayLike<number>,
  options: PointOptions = {},
): void {
  const {
    parents,
    colours = [255, 80, 40],
    radius = 3,
  } = known(options, { parents: 1, colours: 1, radius: 1 });
  const count = check.rows(points, "points", 3);
  if (parents !== undefined) check.numbers(parents, "parents", count);
  if (check.rows(colours, "colours", 3) !== 1) check.numbers(colours, "colours", count * 3);
  const target = checkedImage(check.object(image, "image"), "Uint8Array", [3]);
  render.api.drawPoints(target, points, parents, colours, check.within(radius, "radius", 0, 1000));
}
