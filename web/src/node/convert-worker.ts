import type { SaveFormat } from "../io/save.js";
import type { ConvertOptions } from "./convert-options.js";
import { Converter, type Made } from "./converter.js";
import { rereadable } from "./files.js";
import { serve } from "./thread.js";

export type Request =
  | { format: SaveFormat; options: ConvertOptions }
  | { input: string; output: string; isSure: boolean };

let converter: Promise<Converter>;

void serve<Request, Made>(
  async (request) => {
    if (!("format" in request))
      return (await converter).convert(
        { ...request, read: rereadable(request.input) },
        !request.isSure,
      );
    await (converter = Converter.for(request.format, request.options));
  },
  ({ bytes }) => [bytes],
);
