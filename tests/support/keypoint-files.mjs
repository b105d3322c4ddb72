// One recording, as each kind of tool would save it.
import { writeNpy, writeNpz } from "marrow-motion";

export const arrayOf = (values) => {
  const shape = [];
  for (let inner = values; Array.isArray(inner); inner = inner[0]) shape.push(inner.length);
  return { data: Float64Array.from(values.flat(Infinity)), shape };
};
const lines = (rows, delimiter = ",") => `${rows.map((row) => row.join(delimiter)).join("\n")}\n`;
const AXES = [..."xyz"];

/** `frames` is frames × points × 3. Each file has the names and the rate. */
export function namedFiles(frames, names, fps) {
  const timed = frames.map((points, f) => [f, f / fps, ...points.flat()]);
  const wide = [
    ["frame", "time", ...names.flatMap((name) => AXES.map((axis) => `${name}_${axis}`))],
    ...timed,
  ];
  const trc = [
    ["PathFileType", 4, "(X/Y/Z)", "take.trc"],
    ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
    [fps, fps, frames.length, names.length, "m"],
    ["Frame#", "Time", ...names.flatMap((name) => [name, "", ""])],
    ["", "", ...names.flatMap((_, i) => AXES.map((axis) => axis.toUpperCase() + (i + 1)))],
    [],
    ...timed,
  ];
  const objects = (points) => points.map(([x, y, z], i) => ({ name: names[i], x, y, z, score: 1 }));
  return {
    "named.npz": writeNpz({
      joints_3d: arrayOf(frames),
      joints_2d: arrayOf(frames.map((points) => points.map((point) => point.slice(0, 2)))),
      joint_names: { data: names },
      fps: { data: Int32Array.of(fps), shape: [] },
    }),
    "wide.csv": lines(wide),
    "axis first.csv": lines([
      ["timestamp_ms", ...names.flatMap((name) => AXES.map((axis) => `${axis}_${name}`))],
      ...timed.map(([f, , ...rest]) => [(f * 1000) / fps, ...rest]),
    ]),
    "spreadsheet.csv": `\uFEFFTake 1;;\r\n\r\n${lines(wide, ";").replaceAll(".", ",").replaceAll("\n", "\r\n")};;\r\n`,
    "two rows.csv": lines([
      ["bodyparts", "time", ...names.flatMap((name) => Array(4).fill(name))],
      ["coords", "", ...names.flatMap(() => [...AXES, "likelihood"])],
      ...frames.map((points, f) => [f, f / fps, ...points.flatMap((point) => [...point, 1])]),
    ]),
    "long.csv": lines([
      ["frame", "time", "joint", ...AXES],
      ...frames.flatMap((points, f) => points.map((point, i) => [f, f / fps, names[i], ...point])),
    ]),
    "tabs.trc": lines(trc, "\t"),
    "spaces.trc": lines(trc, " "),
    "lists.json": JSON.stringify({ fps, joint_names: names, frames }),
    "objects.json": JSON.stringify(
      frames.map((points, f) => ({ timestamp: (f * 1000) / fps, keypoints3D: objects(points) })),
    ),
    "by name.json": JSON.stringify({
      meta: { fps },
      frames: frames.map((points) =>
        Object.fromEntries(points.map((point, i) => [names[i], point])),
      ),
    }),
  };
}

/** These have no names and no rate. */
export function bareFiles(frames) {
  const rows = frames.map((points) => points.flat());
  const numbered = frames[0].flatMap((_, i) => AXES.map((axis) => axis + i));
  return {
    "plain.npy": writeNpy(arrayOf(frames)),
    "batch of one.npy": writeNpy(arrayOf([frames])),
    "flat.npy": writeNpy(arrayOf(rows)),
    "frames last.npy": writeNpy(
      arrayOf([
        frames[0].map((_, i) => [0, 1, 2].map((k) => frames.map((points) => points[i][k]))),
      ]),
    ),
    "scored.npy": writeNpy(arrayOf(frames.map((points) => points.map((point) => [...point, 1])))),
    "lifted.npz": writeNpz({ reconstruction: arrayOf(frames) }),
    "nested.json": JSON.stringify(frames),
    "openpose.json": JSON.stringify(
      frames.map((points) => ({
        people: [{ pose_keypoints_3d: points.flatMap((point) => [...point, 1]) }],
      })),
    ),
    "mmpose.json": JSON.stringify({
      instance_info: frames.map((keypoints, id) => ({
        frame_id: id + 1,
        instances: [{ keypoints, keypoint_scores: keypoints.map(() => 1) }],
      })),
    }),
    "no header.csv": lines(rows),
    "savetxt.csv": lines(
      rows.map((row) => row.map((value) => value.toExponential(17))),
      " ",
    ),
    "pandas.csv": lines([["", ...rows[0].keys()], ...rows.map((row, f) => [f, ...row])]),
    "numbered.csv": lines([numbered, ...rows]),
  };
}
