export * from "./bvh-cskel27.js";
export * from "./camera-math.js";
export * from "./metrics.js";
export * from "./scene-box.js";
