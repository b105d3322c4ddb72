import { Accessor, type GLTF } from "@gltf-transform/core";
import type { DecoderModule } from "draco3dgltf";

import { checkLimit, MAX_VERTICES } from "../core/limits.js";
import { denormalised, viewBytes } from "./accessors.js";
import type { Container } from "./container.js";
import createDecoder from "./draco-bundle.js";
import { itemAt, malformed } from "./malformed.js";

export interface DracoRange {
  bufferView: number;
  attributes: Record<string, number>;
}

export interface DecodedPrimitive {
  indices: Uint32Array;
  attributes: Map<string, ArrayLike<number>>;
}

/** A copy of what `fill` writes into the decoder's memory. */
function copiedOut(
  draco: DecoderModule,
  count: number,
  fill: (bytes: number, address: number) => unknown,
): ArrayBuffer {
  const bytes = count * 4;
  const address = draco._malloc(bytes);
  try {
    fill(bytes, address);
    return draco.HEAPU8.slice(address, address + bytes).buffer;
  } finally {
    draco._free(address);
  }
}

/** A decoder for one file. Its memory never shrinks, so it is not kept for the next. */
export async function dracoReader({
  json,
  binary,
}: Container): Promise<
  (primitive: GLTF.IMeshPrimitive, range: DracoRange) => Promise<DecodedPrimitive>
> {
  const draco = await createDecoder();
  return async (primitive, { bufferView, attributes }) => {
    const bytes = await viewBytes(binary, itemAt(json.bufferViews, bufferView, "bufferViews"));
    const [decoder, buffer, mesh] = [
      new draco.Decoder(),
      new draco.DecoderBuffer(),
      new draco.Mesh(),
    ];
    try {
      buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
      const status = decoder.DecodeBufferToMesh(buffer, mesh);
      if (!status.ok())
        malformed(`bufferViews[${bufferView}] is no Draco mesh: ${status.error_msg()}`);
      checkLimit(mesh.num_points(), MAX_VERTICES, "its vertex count");
      const decoded = Object.entries(attributes).map(([name, id]) => {
        const accessor = itemAt(json.accessors, primitive.attributes[name], "accessors");
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        const count = mesh.num_points() * Accessor.getElementSize(accessor.type);
        const floats = copiedOut(draco, count, (size, address) => {
          const read: unknown = decoder.GetAttributeDataArrayForAllPoints(
            mesh,
            attribute,
            draco.DT_FLOAT32,
            size,
            address,
          );
          if (!read) malformed(`the Draco mesh in bufferViews[${bufferView}] has no such ${name}.`);
        });
        // Draco scales what it was told is normalised.
        const isScaled = (attribute as unknown as { normalized(): boolean }).normalized();
        return [
          name,
          isScaled ? new Float32Array(floats) : denormalised(new Float32Array(floats), accessor),
        ] as const;
      });
      const corners = copiedOut(draco, mesh.num_faces() * 3, (size, address) =>
        decoder.GetTrianglesUInt32Array(mesh, size, address),
      );
      return { indices: new Uint32Array(corners), attributes: new Map(decoded) };
    } finally {
      for (const object of [mesh, buffer, decoder]) draco.destroy(object);
    }
  };
}
