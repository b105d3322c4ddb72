// All of a picture but its characters.
import { parseSceneBox } from "../core/boxes.js";
import * as check from "../core/checks.js";
import { known, type OptionNames } from "../core/options.js";
import type { SceneBox } from "../core/types.js";
import { checkedImage, type Image, type Rgb } from "./images.js";

/** sRGB, or `#rrggbb`. */
export type Colour = Rgb | string;

/** The key light, which casts the shadows, and the strength of the others. */
export interface Light {
  /** Where it shines from, as a camera's angles: 56 and 51 by default. */
  azimuthDeg?: number | undefined;
  /** From 1 to 89. */
  elevationDeg?: number | undefined;
  colour?: Colour | undefined;
  /** Factors on the usual strengths. */
  intensity?: number | undefined;
  ambient?: number | undefined;
}

export interface StageOptions {
  /** A floor at y = 0, or its colour. It takes the shadow and hides what is under it. True by default. */
  floor?: boolean | Colour | undefined;
  sceneBox?: SceneBox | undefined;
  /** A colour, or an RGB image that is scaled to cover the picture. */
  background?: Colour | Image | undefined;
  /** With `none`, colours show as they are. */
  light?: Light | "none" | undefined;
}

export const STAGE_OPTIONS: OptionNames<StageOptions> = {
  floor: 1,
  sceneBox: 1,
  background: 1,
  light: 1,
};

const [SKY, FLOOR] = ["#eef4f3", "#fffdf7"];
const [KEY_AZIMUTH, KEY_ELEVATION] = [56.31, 51.3];
const BRIGHTEST = 100;

export function rgbOf(colour: Colour, name: string): ArrayLike<number> {
  if (typeof colour !== "string") return check.numbers(colour, name, 3);
  if (!/^#([\da-f]{3}){1,2}$/i.test(colour)) check.refuse(name, "a colour such as #ffcc00", colour);
  const digits = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  return [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
}

function lightOf(light: Light | "none"): object {
  if (light === "none") return { isFlat: true, key: 0, ambient: 0 };
  const names = { azimuthDeg: 1, elevationDeg: 1, colour: 1, intensity: 1, ambient: 1 } as const;
  const {
    azimuthDeg,
    elevationDeg,
    colour,
    intensity = 1,
    ambient = 1,
  } = known(light, names, "light");
  const [around, up] = [
    check.finite(azimuthDeg ?? KEY_AZIMUTH, "light.azimuthDeg"),
    check.within(elevationDeg ?? KEY_ELEVATION, "light.elevationDeg", 1, 89),
  ].map((degrees) => (degrees * Math.PI) / 180);
  const isMoved = (azimuthDeg ?? elevationDeg) !== undefined;
  return {
    toKey: isMoved ? [Math.sin(around), Math.tan(up), Math.cos(around)] : undefined,
    colour: colour === undefined ? colour : rgbOf(colour, "light.colour"),
    key: check.within(intensity, "light.intensity", 0, BRIGHTEST),
    ambient: check.within(ambient, "light.ambient", 0, BRIGHTEST),
  };
}

const isImage = (background: Colour | Image): background is Image =>
  typeof background === "object" && background !== null && "data" in background;

/** Checks the options, and gives them as the bindings read them. */
export function settingOf({
  floor = true,
  sceneBox,
  background = SKY,
  light = {},
}: StageOptions): object {
  const isPainted = typeof floor === "string" || (typeof floor === "object" && floor !== null);
  return {
    floor: Boolean(floor),
    floorColour: rgbOf(isPainted ? floor : FLOOR, "floor"),
    sceneBox: sceneBox === undefined ? undefined : parseSceneBox(sceneBox),
    sky: isImage(background)
      ? checkedImage(background, "Uint8Array", [3, 4])
      : { width: 1, height: 1, channels: 3, data: rgbOf(background, "background") },
    light: lightOf(light),
  };
}
