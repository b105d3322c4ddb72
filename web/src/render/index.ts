export { drawPoints, encodePng, type Image, type PointOptions, type Rgb } from "./images.js";
export { init } from "./native.js";
export { BODY_PARTS, type BodyPart } from "./parts.js";
export {
  type Picture,
  type RenderCamera,
  Renderer,
  type RendererOptions,
  type RenderMesh,
} from "./renderer.js";
