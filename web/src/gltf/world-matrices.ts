import type { mat4 } from "@gltf-transform/core";

export function multiply(a: ArrayLike<number>, b: ArrayLike<number>): mat4 {
  return Array.from({ length: 16 }, (_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[row + 4 * k] * b[column + k], 0);
  }) as mat4;
}

/** From column-major local matrices, where a parent comes before its children. */
export function worldMatrices(parents: Int32Array, locals: Float64Array): mat4[] {
  const worlds: mat4[] = [];
  parents.forEach((parent, at) => {
    const local = [...locals.subarray(at * 16, at * 16 + 16)] as mat4;
    worlds.push(parent < 0 ? local : multiply(worlds[parent], local));
  });
  return worlds;
}
