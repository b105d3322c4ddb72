import { type Options, SingleBar } from "cli-progress";

/** A bar that shows only on a terminal, and leaves nothing behind. */
export function progressBar(options: Options): SingleBar {
  return new SingleBar({ barsize: 30, clearOnComplete: true, linewrap: true, ...options });
}
