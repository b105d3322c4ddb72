export { init } from "./native.js";
export { type PoseGradient, type Poses, posesFromTake, posesToTake } from "./poses.js";
export {
  type BackwardOptions,
  DifferentiableRig,
  type DifferentiableRigOptions,
  type ForwardOptions,
  type Quantity,
} from "./rig.js";
export type { TrackerMesh } from "./native.js";
export { trackerMesh } from "./tracker-mesh.js";
