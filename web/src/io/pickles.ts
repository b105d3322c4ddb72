// A pickle can run any code, so it is never opened. Its owner gets the Python that converts it.
import { MarrowError } from "../core/error.js";

function conversionOf(bytes: Uint8Array, file: string): string[] {
  if (bytes[0] === 0x93)
    return [
      "import numpy as np",
      `np.save("joints.npy", np.load(${file}, allow_pickle=True).item()["motion"])`,
    ];
  if (bytes[0] === 0x50)
    return [
      "import numpy as np, torch",
      `np.savez("motion.npz", **torch.load(${file})["smpl_params_global"])`,
    ];
  return [
    `import joblib, numpy as np; data = joblib.load(${file})`,
    `np.savez("motion.npz", **data.get(0, data))`,
  ];
}

/** Whether it is an npy of Python objects, as MDM's results are. */
export const isPickledArray = (bytes: Uint8Array): boolean =>
  /^.NUMPY[^]{0,40}'descr': '\|O'/.test(new TextDecoder().decode(bytes.subarray(0, 80)));

export function refusePickle(
  bytes: Uint8Array,
  fileName = bytes[0] === 0x93 ? "results.npy" : "motion.pkl",
): never {
  const lines = conversionOf(bytes, JSON.stringify(fileName)).map((line) => `  ${line}\n`);
  const message = `this is a pickle, which is never opened, since that can run any code. If you trust it, convert it in Python:\n${lines.join("")}Then open what that saves.`;
  throw new MarrowError("unknown-motion", message);
}
