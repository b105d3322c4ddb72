// Disturbs every pose of one step of a walk, then recovers them from their 2D joints by gradient descent.
// usage: node examples/recover-pose.mjs
import { clipToTake, fitCameraToPoints, projectPoints, readBvh, sliceClip } from "marrow-motion";
import { DifferentiableRig, init, posesFromTake } from "marrow-motion/grad";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";

const STEPS = 3000;
const [FIRST_RATE, LAST_RATE] = [0.03, 0.0003];
const UNKNOWNS = ["rootPos", "rotations"];

await Promise.all([init(), initTools()]);
const rig = new DifferentiableRig(mannequin());
const { take } = clipToTake(sliceClip(readBvh(sampleWalkBvh()), 0, 15));

// One view cannot tell a limb that leans toward it from one that leans away, so there are two.
const views = [20, 110].map((azimuthDeg) => {
  const camera = fitCameraToPoints(take.posedJoints, { azimuthDeg });
  return { camera, seen: projectPoints(take.posedJoints, camera) };
});

const poses = posesFromTake(take);
for (const key of UNKNOWNS) poses[key] = poses[key].map((v, i) => v + 0.2 * Math.sin(i * i));

/** For half the sum of squared pixel errors, these are the gradients. Depth was not seen. */
function residuals({ camera, seen }) {
  const { jointPixels } = rig.forward(poses, ["jointPixels"], { camera });
  for (let i = 0; i < seen.length; i++) jointPixels[i] = i % 3 === 2 ? 0 : jointPixels[i] - seen[i];
  return jointPixels;
}

/** Adam: returns a function that moves `values` one step down the sum of some gradients. */
function adam(values) {
  const [mean, square] = [values.map(() => 0), values.map(() => 0)];
  return (gradients, step, rate) => {
    const size = (rate * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
    for (let i = 0; i < values.length; i++) {
      let slope = 0;
      for (const gradient of gradients) slope += gradient[i];
      mean[i] += 0.1 * (slope - mean[i]);
      square[i] += 0.01 * (slope * slope - square[i]);
      values[i] -= (size * mean[i]) / (Math.sqrt(square[i]) + 1e-3);
    }
  };
}

function report(label) {
  const rms = (xyz) => Math.sqrt(xyz.reduce((sum, v) => sum + v * v, 0) / (xyz.length / 3));
  const pixels = Math.max(...views.map((view) => rms(residuals(view))));
  const metres = rms(rig.forward(poses, ["joints"]).joints.map((v, i) => v - take.posedJoints[i]));
  console.log(`${label}: ${pixels.toFixed(3)} px, ${(metres * 1000).toFixed(3)} mm`);
}

console.log(`Root mean square error of the joints over ${take.frames} frames`);
report("disturbed");
const optimisers = UNKNOWNS.map((key) => [key, adam(poses[key])]);
for (let step = 1; step <= STEPS; step++) {
  const gradients = views.map((view) =>
    rig.backward(poses, { jointPixels: residuals(view) }, { camera: view.camera }),
  );
  const rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (step / STEPS);
  for (const [key, descend] of optimisers) {
    const slopes = gradients.map((gradient) => gradient[key]);
    descend(slopes, step, rate);
  }
}
report("recovered");
rig.dispose();
