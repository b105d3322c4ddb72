// A Node module that writes what the page exports, given the same files beside it.
import { baseName, type ListedClip, type Order, readingOf, statedOf } from "./model.js";
import type { Shown } from "./session.js";

/** Where each name that a snippet may use comes from. */
const EXPORTS: Record<string, string[]> = {
  "node:fs": ["readFileSync", "writeFileSync"],
  "marrow-motion": ["correctClip", "trimClip"],
  "marrow-motion/io": ["open", "save"],
  "marrow-motion/node": ["openFile"],
  "marrow-motion/tools": ["mannequin", "sampleWalkBvh", "withRestFrame"],
  "marrow-motion/body": ["bodyFromFiles"],
  "marrow-motion/ik": ["fitFly", "readFlyPack", "readRecording", "writeFit"],
};
const NEEDS_INIT = /\/(tools|body|ik)$/;

/** A value as JavaScript, or nothing for an empty object. Strings go through JSON, so a name cannot end its quotes. */
function literal(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "";
  const fields = Object.entries(value).filter(([, field]) => literal(field) !== "");
  const parts = fields.map(([key, field]) => `${key}: ${literal(field)}`);
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "";
}

const call = (name: string, ...args: string[]): string =>
  `${name}(${args.filter(Boolean).join(", ")})`;

function fileLines(files: [key: string, path: string][]): string[] {
  const lines = files.map(([key, path]) => `  ${literal(key)}: readFileSync(${literal(path)}),`);
  return ["const files = {", ...lines, "};"];
}

function characterLines({ character, characterBoneMap }: Order, { model }: Shown): string[] {
  const { kind, files, reading } = character;
  if (kind === "none") return [];
  const lines = ["const character = mannequin();"];
  if (model?.kind === "body") {
    const folder = files[0].path.slice(0, -baseName(files[0].path).length);
    lines[0] = "const character = bodyFromFiles(files).target();";
    lines.unshift(...fileLines(model.paths.map((name) => [name, folder + name])));
  } else if (kind !== "mannequin") {
    const options = literal({ encoding: reading?.encoding });
    lines[0] = `const { character } = await ${call("openFile", literal(files[0].path), options)};`;
  }
  const boneMap = literal(characterBoneMap);
  return boneMap
    ? [...lines, `character.boneMap = { ...character.boneMap, ${boneMap.slice(2)};`]
    : lines;
}

function openingOf(listed: ListedClip): string {
  const { motion } = listed;
  const options = literal(readingOf(listed));
  return motion.kind === "built-in"
    ? call("open", "sampleWalkBvh()", options)
    : call("openFile", literal(motion.files[0].path), options);
}

function clipLines(listed: ListedClip, at: number, all: ListedClip[]): string[] {
  const { name, motion, corrections, trim, edits, cleanup } = listed;
  const { restFrame } = corrections;
  const stated = statedOf(listed);
  const isOpen = at > 0 && openingOf(all[at - 1]) === openingOf(listed);
  const [start, end] = trim?.map((frame) => `${frame} * clip.frameTime`) ?? [];
  const own = literal({ edits, cleanup }).slice(2, -2);
  return [
    ...(isOpen ? [] : [`opened = await ${openingOf(listed)};`]),
    `clip = opened.clips[${motion.animation}];`,
    ...(restFrame === undefined ? [] : [`clip = withRestFrame(clip, ${restFrame});`]),
    ...(literal(stated) ? [`clip = correctClip(clip, ${literal(stated)});`] : []),
    ...(trim ? [`clip = trimClip(clip, { start: ${start}, end: ${end} });`] : []),
    `clips.push({ clip: { ...clip, name: ${literal(name)} }${own && `, ${own}`} });`,
    "",
  ];
}

function flyLines({ clips: [{ motion }], fileName }: Order, { model }: Shown): string[] {
  const reading = `const recording = readRecording(readFileSync(${literal(motion.files[0].path)}));`;
  if (model?.kind !== "fly") return [reading];
  return [
    ...fileLines(model.paths.map((path) => [path, path])),
    reading,
    "const fit = fitFly(readFlyPack(files), recording);",
    `writeFileSync(${literal(fileName)}, writeFit(fit, { fps: recording.fps }));`,
  ];
}

function programOf(order: Order, shown: Shown): string[] {
  const { clips, format, options, fileName } = order;
  if (clips[0].motion.kind === "keypoints") return flyLines(order, shown);
  const character = characterLines(order, shown);
  const contents = character.length > 0 ? "{ character, clips }" : "{ clips }";
  return [
    ...character,
    "const clips = [];",
    "let opened, clip;",
    "",
    ...clips.flatMap(clipLines),
    `const bytes = await ${call("save", contents, literal(format), literal(options))};`,
    `writeFileSync(${literal(fileName)}, bytes);`,
  ];
}

export function snippet(order: Order, shown: Shown): string {
  const program = programOf(order, shown).join("\n");
  const imports: string[] = [];
  const starts: string[] = [];
  for (const [entry, names] of Object.entries(EXPORTS)) {
    const used = names.filter((name) => new RegExp(`\\b${name}\\(`).test(program));
    if (used.length === 0) continue;
    const [, part] = NEEDS_INIT.exec(entry) ?? [];
    const start = part && `init${part[0].toUpperCase()}${part.slice(1)}`;
    if (start) starts.push(`await ${start}();\n`);
    const bound = start ? [`init as ${start}`, ...used] : used;
    imports.push(`import { ${bound.join(", ")} } from "${entry}";\n`);
  }
  return `${imports.join("")}\n${starts.join("")}${program}\n`;
}
