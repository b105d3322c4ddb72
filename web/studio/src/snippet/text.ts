import type { FramingOptions } from "marrow-motion";

import { baseName, type Character, type Motion } from "../model.js";
import type { View } from "../stage/viewport.js";

export interface Screen {
  view: View;
  framing: FramingOptions;
  loops: boolean;
  speed: number;
}

/** A value as JavaScript. Strings go through JSON, so a name cannot end its quotes. */
export function literal(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const parts = fields.map(([key, field]) => `${key}: ${literal(field)}`);
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "";
}

export const call = (name: string, ...args: string[]): string =>
  `${name}(${args.filter(Boolean).join(", ")})`;
const urlOf = ({ files }: Motion | Character): string =>
  literal(encodeURIComponent(baseName(files[0].path)));
export const bytesOf = (asset: Motion | Character): string =>
  `await (await fetch(${urlOf(asset)})).arrayBuffer()`;
export const loaded = (asset: Character): string =>
  `await new ${asset.kind === "fbx" ? "FBX" : "GLTF"}Loader().loadAsync(${urlOf(asset)})`;
