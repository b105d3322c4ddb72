export { withoutMeshes } from "./hide.js";
export {
  decodeImage,
  drawPoints,
  encodePng,
  type Image,
  type PointOptions,
  type Rgb,
} from "./images.js";
export { init } from "./native.js";
export { BODY_PARTS, type BodyPart, PROP_PART } from "./parts.js";
export {
  type Picture,
  type RenderCamera,
  Renderer,
  type RendererOptions,
  type RenderMesh,
} from "./renderer.js";
export type { Colour, Light, StageOptions } from "./stage.js";
