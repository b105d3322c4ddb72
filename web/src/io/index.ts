export { type FileContent, type FileIdentity, type FileKind, identify } from "./identify.js";
export { inspect, type InspectOptions, type Summary } from "./inspect.js";
export { initFbx, open, openCharacter } from "./open.js";
export { clipsForSet, pickClip } from "./pick-clip.js";
export { SAVE_FORMATS, save, type SaveFormat, saveWithReport } from "./save.js";
export type {
  CharacterFileOptions,
  Contents,
  Edits,
  Opened,
  OpenedFormat,
  OpenOptions,
  Saved,
  SavedClip,
  SaveOptions,
} from "./types.js";
export { unzip } from "./unzip.js";
