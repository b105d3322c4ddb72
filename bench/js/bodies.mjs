// Set MARROW_TORCH_PYTHON to a Python that has PyTorch and numpy to compare with that too.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { convertRotations, readNpy, writeNpz } from "marrow-motion";
import { BodyModel, init } from "marrow-motion/body";
import { compressNpz, readMotion } from "marrow-motion/tools";

import { assertBelow, maxDistance, seededRandom } from "../../tests/support/assertions.mjs";
import { readShared, ROOT, sharedPath } from "../../tests/support/environment.mjs";
import { addDirections, generatedSmplx, plainSmplx } from "../../tests/support/generated-body.mjs";
import { printRatio, printRow, race } from "./measure.mjs";

const [VERTICES, FRAMES, BODY_JOINTS] = [10_475, 64, 22];
const PLAIN = "plain JavaScript";

function randomPoses() {
  const random = seededRandom(22);
  const turns = new Float32Array(FRAMES * BODY_JOINTS * 3).map(() => random() - 0.5);
  const roots = new Float32Array(FRAMES * 3).map(random);
  return { rotations: convertRotations(turns, "axis-angle", "matrix"), roots };
}

function printTime(work, ms, limit) {
  const target = limit ? `under ${limit} ms${ms < limit ? "" : " MISSED"}` : "";
  printRow(work, "", "", `${Number(ms.toPrecision(3))} ms`, "", target);
}

function printLoading(folder, stored) {
  const path = join(folder, "loaded.npz");
  for (const [kind, bytes] of Object.entries({ stored, deflated: compressNpz(stored) })) {
    writeFileSync(path, bytes);
    const script = join(ROOT, "bench/js/body-memory.mjs");
    const megabytes = Number(execFileSync(process.execPath, [script, path])) / 1024;
    const size = stored.length / 2 ** 20;
    const share = megabytes / size;
    printRow(
      `Load SMPL-X, ${kind} float32: peak memory`,
      "the inflated file",
      `${size.toFixed(0)} MB`,
      `${megabytes.toFixed(0)} MB`,
      share.toFixed(2),
      `under 2.5${share < 2.5 ? "" : " MISSED"}`,
    );
  }
  printTime("Load it, stored", race([() => new BodyModel(stored).dispose()], 3)[0]);
}

function printTorch(folder, file, { rotations, roots }, vertices, times) {
  const paths = ["model.npz", "motion.npz", "vertices.npy"].map((name) => join(folder, name));
  writeFileSync(paths[0], file);
  const members = {
    rotations: { data: rotations, shape: [FRAMES, BODY_JOINTS, 3, 3] },
    roots: { data: roots, shape: [FRAMES, 3] },
  };
  writeFileSync(paths[1], writeNpz(members));
  const script = join(ROOT, "bench/js/body_torch.py");
  const output = execFileSync(process.env.MARROW_TORCH_PYTHON, [script, ...paths]);
  assertBelow(maxDistance(readNpy(readFileSync(paths[2])).data, vertices), 1e-5);
  const [single, batched] = String(output).split(" ").map(Number);
  printRatio("SMPL-X, one frame", "PyTorch, in its own process", single, times.single, 1);
  printRatio("SMPL-X, a frame of a batch", "the same", batched, times.batched, 1);
}

function printReshaping(body, members, motion, out) {
  const shapes = [1, -1].map((sign) => new Float64Array(400).fill(sign / 10, 0, 300));
  const { v_template: template, shapedirs } = members;
  const reshape = (count) => (i) => {
    body.setShape({ betas: shapes[i % 2].subarray(0, count) });
    body.pose(motion, 0, out);
  };
  const [plain, many, few] = race([
    (i) => addDirections(template.data, shapedirs.data, shapes[i % 2], out),
    reshape(300),
    reshape(16),
  ]);
  printRatio("Give it 300 new betas, and pose it", `${PLAIN}, the betas alone`, plain, many, 1);
  printTime("The same with 16 betas", few);
}

function printSoma() {
  const body = new BodyModel(readShared("kimodo", "somaskel77", "skin_standard.npz"));
  const motion = body.bind(readMotion(readShared("kimodo", "motions", "soma_run_leap.npz")));
  const out = new Float32Array(body.vertexCount * 3);
  const [time] = race([(i) => body.pose(motion, i % motion.frameCount, out)]);
  printTime("SOMA (18,056 vertices), one frame", time);
  body.dispose();
}

export async function run() {
  await init();
  const members = generatedSmplx(VERTICES);
  const file = writeNpz(members);
  const body = new BodyModel(file);
  body.setShape({ restJoints: "model" });
  const poses = randomPoses();
  const motion = body.bindRotations(poses.rotations, poses.roots);
  const plainPose = plainSmplx(members);
  const frames = Array.from({ length: FRAMES }, (_, f) => [
    poses.rotations.subarray(f * BODY_JOINTS * 9, (f + 1) * BODY_JOINTS * 9),
    poses.roots.subarray(f * 3, f * 3 + 3),
  ]);
  const out = body.pose(motion, 5);
  assertBelow(maxDistance(out, plainPose(...frames[5])), 1e-5);
  const all = body.poseFrames(motion);

  const [plain, single, batch] = race([
    (i) => plainPose(...frames[i % FRAMES], out),
    (i) => body.pose(motion, i % FRAMES, out),
    () => body.poseFrames(motion, { out: all }),
  ]);
  const batched = batch / FRAMES;
  printRatio("SMPL-X (10,475 vertices), one 22-joint frame", PLAIN, plain, single, 20);
  printTime("The same", single, 4);
  printRatio(`A frame of a batch of ${FRAMES}`, "a frame alone", single, batched, 1);
  printReshaping(body, members, motion, out);
  body.dispose();

  const folder = mkdtempSync(join(tmpdir(), "marrow-"));
  try {
    if (process.env.MARROW_TORCH_PYTHON) printTorch(folder, file, poses, all, { single, batched });
    printLoading(folder, file);
  } finally {
    rmSync(folder, { recursive: true });
  }
  if (existsSync(sharedPath("kimodo"))) printSoma();
}
