import type { Camera } from "../../core/camera.js";
import { packageVersion } from "../version.js";
import type { RenderJob } from "./job.js";
import type { Variant } from "./settings.js";
import type { View } from "./views.js";

/** What was measured while one camera's frames were drawn. */
export interface Checks {
  prepassVsRenderJointMaxM: number;
  minJointEdgeDistancePx: number;
  framingVerticesPerFrame: number;
}

const MASK = "mask/%06d.png (8-bit grey: 255 where the character covers half the pixel or more)";

function variantDetail({ picture, filter }: Variant): object {
  const detail = { partColours: picture === "shaded" ? "shaded" : "off", postFilter: filter };
  if (!filter) return detail;
  return { ...detail, note: "The shaded frames with every hue turned by one angle. Greys stay." };
}

/** The content of meta.json, for a variant or, without one, for a run with no video. */
export function metaRecord(
  { source, name, sample, run, createdAt, cast, models, settings }: RenderJob,
  { view, camera, checks }: { view: View; camera: Camera; checks: Checks },
  variant: Variant | undefined,
): object {
  const [[{ transform }], [{ prepared }]] = [settings.members, cast.performances];
  const common = {
    tool: "marrow render",
    toolVersion: packageVersion(),
    createdAt,
    source,
    motionName: name,
    frames: cast.frames,
    fps: settings.fps,
    placement: {
      transform: transform ?? null,
      sceneOffset: { x: transform?.offsetX ?? 0, y: 0, z: transform?.offsetZ ?? 0 },
      anchor: { x: 0, z: 0 },
      note: "The first frame's root is brought over the anchor, and the transform scales and turns about that point. Every position in these files includes it.",
      renderedNpzSha256:
        prepared.posing === "studio"
          ? (prepared.takeSha256 ?? (sample ? null : source.sha256))
          : null,
    },
    camera: { source: view.source, given: view.given !== undefined },
    characterModel: models[0],
    characterScale: prepared.scale,
    posing: prepared.posing,
    characters: cast.performances.map(({ firstFrame, prepared: { scale } }, index) => ({
      model: models[index],
      scale,
      firstFrame,
    })),
    ...(sample && { sample: { seed: sample.seed, index: sample.index, values: sample.values } }),
    studio: null,
    checks,
    run,
  };
  if (!variant) {
    const contact = settings.box ? `${view.folder && "../"}contact.json` : null;
    return { ...common, mask: MASK, variant: null, noVideo: true, contact };
  }
  return {
    ...common,
    video: {
      file: "video.mp4",
      width: camera.width,
      height: camera.height,
      codec: "h264 (libx264)",
      pixFmt: "yuv420p",
      colorspace: "smpte170m, tv range",
      crf: settings.crf,
    },
    plate: "../plate.png (the empty stage through this camera)",
    mask: `../${MASK}`,
    variant: variant.name,
    variantDetail: variantDetail(variant),
  };
}
