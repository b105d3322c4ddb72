// Labels in COCO's form.
import { Rows } from "./json-rows.js";

/** A character's pixels in one frame. */
export interface CocoMask {
  counts: string;
  area: number;
  /** Left, top, width and height. */
  bbox: number[];
}

/** What a pass knows of one character, by frame. */
export interface CocoPerson {
  masks: (CocoMask | undefined)[];
  /** u, v and the visibility, or nothing for a joint that the character lacks. */
  keypoint(frame: number, joint: string): number[] | undefined;
}

export const COCO_INFO = { description: "marrow render" };

// A skeleton has no nose, eyes or ears, so those five stay unlabelled.
const FACE = ["nose", "left_eye", "right_eye", "left_ear", "right_ear"];
const LIMBS = {
  shoulder: "Arm",
  elbow: "ForeArm",
  wrist: "Hand",
  hip: "UpLeg",
  knee: "Leg",
  ankle: "Foot",
};
const KEYPOINTS = Object.entries(LIMBS).flatMap(([name, joint]) =>
  ["Left", "Right"].map((side) => ({ name: `${side.toLowerCase()}_${name}`, joint: side + joint })),
);
const SKELETON =
  "16-14 14-12 17-15 15-13 12-13 6-12 7-13 6-7 6-8 7-9 8-10 9-11 2-3 1-2 1-3 2-4 3-5 4-6 5-7";

export const COCO_CATEGORIES = [
  {
    id: 1,
    name: "person",
    supercategory: "person",
    keypoints: [...FACE, ...KEYPOINTS.map(({ name }) => name)],
    skeleton: SKELETON.split(" ").map((pair) => pair.split("-").map(Number)),
  },
];

/** Five bits a letter, the lowest first. From the fourth on, a run is given less the last of its kind. */
function runsAsText(runs: Uint32Array): string {
  const codes: string[] = [];
  runs.forEach((run, index) => {
    let rest = run - (index > 2 ? runs[index - 2] : 0);
    for (let goesOn = true; goesOn;) {
      const bits = rest & 31;
      rest >>= 5;
      goesOn = rest !== (bits & 16 ? -1 : 0);
      codes.push(String.fromCharCode(48 + bits + (goesOn ? 32 : 0)));
    }
  });
  return codes.join("");
}

/** From the lengths of runs down each column, outside and inside by turns. */
export function cocoMask(runs: Uint32Array, height: number): CocoMask | undefined {
  if (runs.length < 2) return;
  let [at, area, top, bottom, right] = [0, 0, height, 0, 0];
  for (let index = 1; index < runs.length; index += 2) {
    const first = at + runs[index - 1];
    at = first + runs[index];
    area += runs[index];
    right = Math.floor((at - 1) / height);
    const wraps = right > Math.floor(first / height);
    top = Math.min(top, wraps ? 0 : first % height);
    bottom = Math.max(bottom, wraps ? height - 1 : (at - 1) % height);
  }
  const left = Math.floor(runs[0] / height);
  return { counts: runsAsText(runs), area, bbox: [left, top, right - left + 1, bottom - top + 1] };
}

/** The content of coco.json. `fileOf` gives a frame's picture, from that file's folder. */
export function cocoRecord(
  people: CocoPerson[],
  frames: number,
  { width, height }: { width: number; height: number },
  fileOf: (frame: number) => string,
): Record<string, unknown> {
  const shown = Array.from({ length: frames * people.length }, (_, at) => at).filter(
    (at) => people[at % people.length].masks[Math.floor(at / people.length)],
  );
  const annotation = (index: number): object => {
    const [frame, who] = [Math.floor(shown[index] / people.length), shown[index] % people.length];
    const { counts, area, bbox } = people[who].masks[frame]!;
    const seen = KEYPOINTS.map(({ joint }) => people[who].keypoint(frame, joint));
    const keypoints = [...FACE.map(() => undefined), ...seen].map((point) =>
      point?.[2] ? point : [0, 0, 0],
    );
    return {
      ...{
        id: index + 1,
        image_id: frame + 1,
        category_id: 1,
        iscrowd: 0,
        instance: who + 1,
        area,
        bbox,
      },
      segmentation: { size: [height, width], counts },
      keypoints: keypoints.flat(),
      num_keypoints: keypoints.filter((point) => point[2] > 0).length,
    };
  };
  return {
    info: COCO_INFO,
    categories: COCO_CATEGORIES,
    images: new Rows(frames, (frame) => ({
      id: frame + 1,
      file_name: fileOf(frame),
      width,
      height,
    })),
    annotations: new Rows(shown.length, annotation),
  };
}
