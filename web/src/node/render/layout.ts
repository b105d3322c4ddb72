import { posix } from "node:path";

import type { Picture } from "../../render/renderer.js";
import { LIT_PICTURES, type Settings, type Variant } from "./settings.js";
import { META } from "./staging.js";
import type { View } from "./views.js";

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
  cameras: string | undefined;
  /** The file, and the folder of its pictures from there. */
  coco: { file: string; pictures: string } | undefined;
  /** These have a file for each character: see `numbered`. */
  visibility: string | undefined;
  boxes: string | undefined;
  smpl: string | undefined;
}

/** A later character's file has its number, as joints2.json has. */
export const numbered = (file: string, index: number): string =>
  index === 0 ? file : file.replace(/\.\w+$/, `${index + 1}$&`);

export const MOTION_FILES = {
  contact: "contact.json",
  scene: "scene.json",
  vertices: "vertices.f32",
  verticesRecord: "vertices.json",
};

export function layoutOf(
  view: View,
  { variants, extras, video, keepFrames, exportSmpl }: Settings,
): ViewLayout {
  const at = (...names: string[]): string => posix.join(view.folder, ...names);
  const labelled = extras.includes("coco") ? variants[0].picture : undefined;
  const lit = LIT_PICTURES.map((picture) => ({
    picture,
    folder:
      picture === labelled || (keepFrames && variants.some(({ name }) => name === picture))
        ? at(picture, "frames")
        : undefined,
    forVideo: video && variants.some((variant) => variant.picture === picture),
  }));
  const truth = (["normal", "depth", "parts", "instances", "flow"] as const).filter((name) =>
    extras.includes(name),
  );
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
    cameras: (view.move ?? view.path) ? at("cameras.json") : undefined,
    coco: labelled && { file: at("coco.json"), pictures: `${labelled}/frames` },
    smpl: exportSmpl ? at("smpl.npz") : undefined,
    visibility: extras.includes("visibility") ? at("visibility.json") : undefined,
    boxes: extras.includes("boxes") ? at("boxes.json") : undefined,
  };
}

/** All that a motion's folder gets. */
export function outputsOf(settings: Settings): { files: string[]; frameFolders: string[] } {
  const layouts = settings.views.map((view) => layoutOf(view, settings));
  const { members, stage, box, exportVertices } = settings;
  const forEach = (
    file: string | undefined,
    suits: (index: number) => boolean = () => true,
  ): string[] => members.flatMap((_, index) => (file && suits(index) ? numbered(file, index) : []));
  const records = [
    "camera.json",
    ...forEach("joints.json"),
    META,
    ...(stage.sceneBox ? [MOTION_FILES.scene] : []),
  ];
  const files = [
    ...layouts.flatMap(
      ({ videos, results, plate, sheet, cameras, coco, visibility, boxes, smpl }) => [
        ...videos.map(({ file }) => file),
        ...results.flatMap(({ folder }) => records.map((name) => posix.join(folder, name))),
        ...[plate, sheet, cameras, coco?.file, ...forEach(visibility), ...forEach(boxes)],
        ...forEach(smpl, (index) => members[index].body !== undefined),
      ],
    ),
    stage.sceneBox && MOTION_FILES.scene,
    ...forEach(box && MOTION_FILES.contact),
    ...(exportVertices
      ? [MOTION_FILES.vertices, MOTION_FILES.verticesRecord].flatMap((file) => forEach(file))
      : []),
  ];
  const folders = layouts.flatMap(({ pictures }) => pictures.map(({ folder }) => folder));
  return {
    files: [...new Set(files)].filter((file) => file !== undefined),
    frameFolders: folders.filter((folder) => folder !== undefined),
  };
}
