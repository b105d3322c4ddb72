import { type Camera, flatMatrix } from "../core/camera.js";
import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { MAX_RENDER_CHARACTERS } from "../core/limits.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";
import type { BoneMap } from "../core/roles.js";
import { checkedPixels, type Image } from "./images.js";
import { characterLook, plainLook } from "./look.js";
import { render } from "./native.js";
import { TORSO } from "./parts.js";
import { settingOf, STAGE_OPTIONS, type StageOptions } from "./stage.js";

/** Each picture's channels, in the order that the bindings have. */
const CHANNELS = {
  shaded: 3,
  skin: 3,
  textured: 3,
  plate: 3,
  normal: 3,
  mask: 1,
  parts: 1,
  instances: 1,
  depth: 1,
  flow: 2,
};
export type Picture = keyof typeof CHANNELS;
type FloatPicture = "depth" | "flow";
const PICTURES = /* @__PURE__ */ Object.keys(CHANNELS);

/** A mesh that `setPositions` moves. */
export interface RenderMesh {
  /** vertices × 3. A vertex with a NaN hides its faces. */
  positions: ArrayLike<number>;
  /** triangles × 3. Both sides are drawn. */
  faces: ArrayLike<number>;
  /** Smooth ones are made by default. */
  normals?: ArrayLike<number> | undefined;
  /** vertices × 3 sRGB bytes, for `shaded` and `textured`. By default each vertex has its part's colour. */
  colours?: ArrayLike<number> | undefined;
  /** A label from 1 to 255 for each vertex. */
  parts?: ArrayLike<number> | undefined;
}

export interface RendererOptions extends StageOptions {
  /** What is nearer than this is cut away: 0.1 by default. */
  near?: number | undefined;
  /** A character's roles, which give its parts, where detection is wrong. */
  boneMap?: BoneMap | undefined;
}

/** What drawing needs of a `Camera`. */
export type RenderCamera = Pick<
  Camera,
  "width" | "height" | "fx" | "fy" | "cx" | "cy" | "worldToCameraCv"
>;

function createForMesh(mesh: RenderMesh, setting: object): number {
  const { positions, faces, normals, colours } = mesh;
  const count = check.rows(positions, "mesh.positions", 3);
  check.rows(faces, "mesh.faces", 3);
  if (normals !== undefined) check.numbers(normals, "mesh.normals", count * 3);
  if (colours !== undefined) check.numbers(colours, "mesh.colours", count * 3);
  const parts = check.numbers(mesh.parts ?? new Uint8Array(count).fill(TORSO), "mesh.parts", count);
  const look = { ...plainLook(count), parts, colours };
  return render.api.createMeshRenderer({ positions, faces, normals }, look, setting);
}

function cameraNumbers(camera: RenderCamera): number[] {
  const { worldToCameraCv } = check.object(camera, "camera");
  const matrix = flatMatrix(worldToCameraCv, "camera.worldToCameraCv").slice(0, 12);
  return [
    ...matrix.map((value) => check.finite(value, "each of camera.worldToCameraCv")),
    check.positive(camera.fx, "camera.fx"),
    check.positive(camera.fy, "camera.fy"),
    check.finite(camera.cx, "camera.cx"),
    check.finite(camera.cy, "camera.cy"),
    check.integer(camera.width, "camera.width", 1),
    check.integer(camera.height, "camera.height", 1),
  ];
}

/** Points the renderer through a camera, and returns its address. */
export let lookThrough: (renderer: Renderer, camera: RenderCamera) => number;

/** Draws a character or a mesh with no GPU. It keeps its own copy of the data. */
export class Renderer extends Handle {
  readonly vertexCount: number;
  readonly #boneCount: number;
  readonly #morphCount: number;
  readonly #near: number;
  #camera: number[] = [];

  static {
    lookThrough = (renderer, camera) => {
      const address = addressOf(renderer);
      const numbers = cameraNumbers(camera);
      if (numbers.some((value, i) => value !== renderer.#camera[i])) {
        render.api.lookThrough(address, [...numbers, renderer.#near]);
        renderer.#camera = numbers;
      }
      return address;
    };
  }

  constructor(subject: Character | RenderMesh, options: RendererOptions = {}) {
    const { boneMap } = known(options, { ...STAGE_OPTIONS, near: 1, boneMap: 1 });
    const near = check.within(options.near ?? 0.1, "near", 1e-9, 1e9);
    const setting = settingOf(options);
    check.object(subject, "the character or mesh");
    const isCharacter = "mesh" in subject;
    super(
      render.api,
      isCharacter
        ? render.api.createCharacterRenderer(
            toRawCharacter(subject),
            characterLook(subject, boneMap),
            setting,
          )
        : createForMesh(subject, setting),
    );
    this.vertexCount = (isCharacter ? subject.mesh : subject).positions.length / 3;
    this.#boneCount = isCharacter ? subject.boneParents.length : 0;
    this.#morphCount = isCharacter ? (subject.morphs?.length ?? 0) : 0;
    this.#near = near;
  }

  /** Replaces the floor, the box, the background and the light. */
  setStage(options: StageOptions): void {
    render.api.setSetting(addressOf(this), settingOf(known(options, STAGE_OPTIONS)));
  }

  /** From now on it also draws these renderers' characters, in whatever pose they have. */
  setOthers(others: Renderer[]): void {
    const address = addressOf(this);
    if (!Array.isArray(others) || !Array.from(others).every((other) => other instanceof Renderer))
      check.refuse("others", "an array of renderers", others);
    check.integer(others.length, "the number of others", 0, MAX_RENDER_CHARACTERS - 1);
    render.api.setOthers(
      address,
      others.map((other) => addressOf(other)),
    );
  }

  /** A weight for each of the character's `morphs`. */
  setMorphs(weights: ArrayLike<number>): void {
    render.api.setMorphs(addressOf(this), check.numbers(weights, "weights", this.#morphCount));
  }

  /** Keeps the present poses and this camera as the frame that `flow` leads to. */
  markNext(camera: RenderCamera): void {
    render.api.markNext(lookThrough(this, camera));
  }

  /** Moves a character. `bones` holds each bone's world matrix, as `Rig.pose` gives them. */
  pose(bones: ArrayLike<number>): void {
    const address = addressOf(this);
    if (this.#boneCount === 0) {
      throw new MarrowError("bad-argument", "a mesh has no bones. Move it with setPositions().");
    }
    render.api.setBones(address, check.numbers(bones, "bones", this.#boneCount * 16));
  }

  /** Moves a mesh. Without `normals`, smooth ones are made. */
  setPositions(positions: ArrayLike<number>, normals?: ArrayLike<number>): void {
    const address = addressOf(this);
    if (this.#boneCount > 0) {
      throw new MarrowError("bad-argument", "a character is moved by its bones. Call pose().");
    }
    check.numbers(positions, "positions", this.vertexCount * 3);
    if (normals !== undefined) check.numbers(normals, "normals", this.vertexCount * 3);
    render.api.setVertices(address, positions, normals);
  }

  /** One picture of the current pose. Pictures of one pose and camera share most of their work. */
  draw(camera: RenderCamera, picture: FloatPicture, out?: Float32Array): Image<Float32Array>;
  draw(camera: RenderCamera, picture?: Exclude<Picture, FloatPicture>, out?: Uint8Array): Image;
  draw(
    camera: RenderCamera,
    picture: Picture,
    out?: Uint8Array | Float32Array,
  ): Image<Uint8Array | Float32Array>;
  draw(
    camera: RenderCamera,
    picture: Picture = "shaded",
    out?: Uint8Array | Float32Array,
  ): Image<Uint8Array | Float32Array> {
    const index = check.choice(picture, "picture", PICTURES);
    const address = lookThrough(this, camera);
    const [width, height] = this.#camera.slice(-2);
    const channels = CHANNELS[picture];
    const Pixels = index >= PICTURES.indexOf("depth") ? Float32Array : Uint8Array;
    const length = width * height * channels;
    const data = checkedPixels(out ?? new Pixels(length), "out", Pixels.name, length);
    render.api.drawPicture(address, index, data);
    return { width, height, channels, data };
  }
}
