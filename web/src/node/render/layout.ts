import { posix } from "node:path";

import type { Picture } from "../../render/renderer.js";
import type { Settings, Variant, View } from "./settings.js";
import { META } from "./staging.js";

/** One camera's files. Paths are within the motion's folder. */
export interface ViewLayout {
  view: View;
  /** Each picture that is drawn for every frame, and the folder of its PNG files if it has one. */
  pictures: { picture: Picture; folder: string | undefined; forVideo: boolean }[];
  videos: { variant: Variant; file: string }[];
  /** Each gets camera.json, joints.json and meta.json. */
  results: { variant: Variant | undefined; folder: string }[];
  plate: string | undefined;
  sheet: string | undefined;
  visibility: string | undefined;
  boxes: string | undefined;
}

export const MOTION_FILES = {
  contact: "contact.json",
  scene: "scene.json",
  vertices: "vertices.f32",
  verticesRecord: "vertices.json",
};

export function layoutOf(
  view: View,
  { variants, extras, video, keepFrames }: Settings,
): ViewLayout {
  const at = (...names: string[]): string => posix.join(view.folder, ...names);
  const lit = (["shaded", "skin"] as const).map((picture) => ({
    picture,
    folder:
      keepFrames && variants.some(({ name }) => name === picture)
        ? at(picture, "frames")
        : undefined,
    forVideo: video && variants.some((variant) => variant.picture === picture),
  }));
  const truth = (["normal", "depth", "parts"] as const).filter((name) => extras.includes(name));
  return {
    view,
    pictures: [
      ...lit.filter(({ folder, forVideo }) => folder ?? forVideo),
      ...[...truth, "mask" as const].map((picture) => ({
        picture,
        folder: at(picture),
        forVideo: false,
      })),
    ],
    videos: video
      ? variants.map((variant) => ({ variant, file: at(variant.name, "video.mp4") }))
      : [],
    results: video
      ? variants.map((variant) => ({ variant, folder: at(variant.name) }))
      : [{ variant: undefined, folder: at() }],
    plate: video ? at("plate.png") : undefined,
    sheet: extras.includes("sheet") ? at("sheet.png") : undefined,
    visibility: extras.includes("visibility") ? at("visibility.json") : undefined,
    boxes: extras.includes("boxes") ? at("boxes.json") : undefined,
  };
}

/** All that a motion's folder gets. */
export function outputsOf(settings: Settings): { files: string[]; frameFolders: string[] } {
  const layouts = settings.views.map((view) => layoutOf(view, settings));
  const records = [
    "camera.json",
    "joints.json",
    META,
    ...(settings.sceneBox ? [MOTION_FILES.scene] : []),
  ];
  const files = [
    ...layouts.flatMap(({ videos, results, plate, sheet, visibility, boxes }) => [
      ...videos.map(({ file }) => file),
      ...results.flatMap(({ folder }) => records.map((name) => posix.join(folder, name))),
      ...[plate, sheet, visibility, boxes],
    ]),
    settings.sceneBox && MOTION_FILES.scene,
    settings.box && MOTION_FILES.contact,
    ...(settings.exportVertices ? [MOTION_FILES.vertices, MOTION_FILES.verticesRecord] : []),
  ];
  const folders = layouts.flatMap(({ pictures }) => pictures.map(({ folder }) => folder));
  return {
    files: [...new Set(files)].filter((file) => file !== undefined),
    frameFolders: folders.filter((folder) => folder !== undefined),
  };
}
