// The solver as its definition reads: three.js's maths, a finite-difference Jacobian, a dense solve.
import { Quaternion, Vector3 } from "three";

const vector = (values) => new Vector3().fromArray(values);

export const dofsOf = (plan) => plan.joints.flatMap((joint) => joint.dofs);

export function plainPositions(plan, { angles, rootPositions, rootRotations }) {
  const root = { at: vector(rootPositions), turn: new Quaternion().fromArray(rootRotations) };
  const dofs = dofsOf(plan);
  const frames = new Map([[null, root]]);
  const frameOf = (name) => {
    if (frames.has(name)) return frames.get(name);
    const joint = plan.joints.find((other) => other.name === name);
    const above = frameOf(joint.parent);
    const [w, x, y, z] = joint.offset_quat;
    const own = vector(joint.offset_pos).applyQuaternion(above.turn).add(above.at);
    const turn = above.turn.clone().multiply(new Quaternion(x, y, z, w).normalize());
    const at = own.clone();
    for (const dof of joint.dofs) {
      const [axis, value] = [vector(dof.axis).normalize(), angles[dofs.indexOf(dof)]];
      if (dof.type === "slide") at.addScaledVector(axis.applyQuaternion(turn), value);
      else turn.multiply(new Quaternion().setFromAxisAngle(axis, value));
    }
    return frames.set(name, { own, at, turn }).get(name);
  };
  return plan.joints.map(({ name }) => frameOf(name).own.toArray());
}

export function plainProject(point, camera) {
  if (!camera) return point.slice(0, 2);
  const [x, y, z] = [0, 1, 2].map(
    (i) => vector(camera.rotation.slice(i * 3)).dot(vector(point)) + camera.translation[i],
  );
  return [(camera.fx * x) / z + camera.cx, (camera.fy * y) / z + camera.cy];
}

/** The terms whose squares sum to the objective. */
export function plainResiduals(plan, pose, seen, { neutralWeight, camera }) {
  const terms = plainPositions(plan, pose).flatMap((point, k) =>
    [
      [point, seen.points, seen.weights],
      [plainProject(point, camera), seen.imagePoints, seen.imageWeights],
    ].flatMap(([fitted, observed, weights]) => {
      const errors = fitted.map((value, i) => observed?.[k * fitted.length + i] - value);
      const weight = weights?.[k] ?? 1;
      if (!(weight > 0) || errors.some(Number.isNaN)) return [];
      return errors.map((e) => e * Math.sqrt(weight * (plan.joints[k].weight_scaler ?? 1)));
    }),
  );
  const prior = dofsOf(plan).map(
    (dof, i) =>
      (dof.neutral - pose.angles[i]) * Math.sqrt(neutralWeight * (dof.weight_scaler ?? 1)),
  );
  return [...terms, ...prior];
}

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function stepped(plan, pose, step) {
  const full = plan.fixed_base ? [0, 0, 0, 0, 0, 0, ...step] : step;
  const spin = vector(full.slice(3));
  const turn = new Quaternion().setFromAxisAngle(spin.clone().normalize(), spin.length());
  return {
    rootPositions: pose.rootPositions.map((value, i) => value + full[i]),
    rootRotations: turn.multiply(new Quaternion().fromArray(pose.rootRotations)).toArray(),
    angles: pose.angles.map((value, i) => value + full[6 + i]),
  };
}

/** The Jacobian's columns, and the direction of steepest descent. */
export function plainLinearise(plan, pose, seen, options) {
  const size = pose.angles.length + (plan.fixed_base ? 0 : 6);
  const at = (unknown, by) => {
    const step = Array.from({ length: size }, (_, i) => (i === unknown ? by : 0));
    return plainResiduals(plan, stepped(plan, pose, step), seen, options);
  };
  const columns = Array.from({ length: size }, (_, unknown) => {
    const ahead = at(unknown, 1e-5);
    return at(unknown, -1e-5).map((value, i) => (value - ahead[i]) / 2e-5);
  });
  const residuals = at(0, 0);
  return { columns, gradient: columns.map((column) => dot(column, residuals)) };
}

export function plainIteration(plan, pose, seen, options) {
  const { columns, gradient } = plainLinearise(plan, pose, seen, options);
  const rows = columns.map((a, i) => [...columns.map((b) => dot(a, b)), gradient[i]]);
  rows.forEach((row, i) => (row[i] += options.damping * Math.max(row[i], 1)));
  rows.forEach((pivot, i) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      pivot.forEach((value, k) => (row[k] -= factor * value));
    }
  });
  const next = stepped(
    plan,
    pose,
    rows.map((row, i) => row.at(-1) / row[i]),
  );
  dofsOf(plan).forEach(({ limits }, i) => {
    if (limits) next.angles[i] = Math.min(Math.max(next.angles[i], limits[0]), limits[1]);
  });
  return next;
}

/** A branching body with hinges, slides, limits and weights, whose children precede their parents. */
export function randomPlan(random, jointCount, fixedBase) {
  const some = (count) => Array.from({ length: count }, () => random() * 2 - 1);
  const dof = () => ({
    type: random() < 0.25 ? "slide" : "hinge",
    axis: some(3),
    neutral: random() * 0.2,
    limits: random() < 0.4 ? [-0.1, 0.3] : null,
    weight_scaler: 0.5 + random(),
  });
  const joints = Array.from({ length: jointCount }, (_, j) => ({
    name: `j${j}`,
    parent: j === 0 ? null : `j${Math.max(0, j - 1 - Math.floor(random() * 3))}`,
    offset_pos: some(3),
    offset_quat: some(4),
    weight_scaler: 0.5 + random(),
    dofs: Array.from({ length: Math.floor(random() * 4) }, dof),
  }));
  return { fixed_base: fixedBase, joints: joints.reverse() };
}

export function randomPose(random, plan, size) {
  const some = (count) => Array.from({ length: count }, () => (random() * 2 - 1) * size);
  const rootRotations = new Quaternion(...some(3), 1).normalize().toArray();
  return { angles: some(dofsOf(plan).length), rootPositions: some(3), rootRotations };
}
