import { createDefaultContainer, write } from "three/addons/libs/ktx-parse.module.js";

const UASTC = 166;
const SRGB = 2;
const SOLID_MODE = 0x17n;

/** A KTX2 image of 4 × 4 pixels in one colour: a single UASTC block. */
export function solidKtx2(red, green, blue) {
  const levelData = Buffer.alloc(16);
  const rgba = BigInt(Buffer.from([red, green, blue, 255]).readUInt32LE());
  levelData.writeBigUInt64LE(SOLID_MODE | (rgba << 5n));
  const container = createDefaultContainer();
  Object.assign(container.dataFormatDescriptor[0], {
    colorModel: UASTC,
    transferFunction: SRGB,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [
      {
        bitOffset: 0,
        bitLength: 127,
        channelType: 0,
        samplePosition: [0, 0, 0, 0],
        sampleLower: 0,
        sampleUpper: 2 ** 32 - 1,
      },
    ],
  });
  const levels = [{ levelData, uncompressedByteLength: 16 }];
  return write({ ...container, pixelWidth: 4, pixelHeight: 4, levelCount: 1, levels });
}
