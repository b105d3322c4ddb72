import {
  BufferAttribute,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
} from "three";

import type { CrowdViews } from "../native.js";

export function identityMatrices(count: number): InstancedBufferAttribute {
  const identity = new Matrix4();
  const matrices = new InstancedBufferAttribute(new Float32Array(count * 16), 16);
  for (let i = 0; i < count; i++) identity.toArray(matrices.array, i * 16);
  return matrices;
}

/** The members that are drawn at one level of detail: those in view, and then those that only cast shadows. */
export class Batch {
  seen = 0;
  drawn = 0;
  firstBones!: InterleavedBufferAttribute;
  tints!: InterleavedBufferAttribute;
  /** The bones carry each member's placement. */
  identities!: InstancedBufferAttribute;
  readonly noMatrices = new BufferAttribute(new Float32Array(16), 16);

  /** Makes room for as many members as there are of these. */
  resize(identities: InstancedBufferAttribute): void {
    const buffer = new InstancedInterleavedBuffer(new Float32Array(identities.count * 4), 4);
    this.firstBones = new InterleavedBufferAttribute(buffer.setUsage(DynamicDrawUsage), 1, 0);
    this.tints = new InterleavedBufferAttribute(buffer, 3, 1);
    this.identities = identities;
  }

  take({ instances, seen, drawn }: CrowdViews["batches"][number]): void {
    this.seen = seen[0];
    this.drawn = drawn[0];
    if (this.drawn === 0) return;
    this.firstBones.data.array.set(instances);
    this.firstBones.data.needsUpdate = true;
  }
}
