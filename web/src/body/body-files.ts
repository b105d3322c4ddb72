import * as check from "../core/checks.js";
import { MarrowError, namedError } from "../core/error.js";
import { readNpy } from "../core/numpy.js";
import { withoutSlips } from "../core/options.js";
import { BodyModel } from "./body-model.js";
import { familyOf } from "./traits.js";
import type { BodyPreference, Gender } from "./types.js";

const WHERE =
  "SMPL-X is licence-gated: register at https://smpl-x.is.tue.mpg.de and download SMPLX_NEUTRAL.npz. SOMA's skin_standard.npz comes with Kimodo.";

/** The downloads of SMPL-H and of SMPL-X for AMASS keep each `model.npz` in one of these. */
export const GENDER_FOLDER = /^(female|male|neutral)$/i;

/** By the file's name or, failing that, its folder's. */
function genderOf(name: string): Gender | undefined {
  return name
    .toLowerCase()
    .match(/female|male|neutral/g)
    ?.at(-1) as Gender | undefined;
}

/** A path's last part, with its folder if that is a gender's. */
export function modelName(path: string): string {
  const [name, folder = ""] = path.split(/[/\\]/).reverse();
  return GENDER_FOLDER.test(folder) ? `${folder}/${name}` : name;
}

/** Higher for the name of a likelier model. Zero for one that says nothing. */
function likelihood(name: string, { skeleton, gender = "neutral" }: BodyPreference): number {
  const plain = name.toLowerCase().replace(/smpl[-+_]([xh])(?![a-z])/, "smpl$1");
  const family = plain.startsWith("skin") ? "soma" : /smpl[xh]?/.exec(plain)?.[0];
  const own = genderOf(name);
  if (!family && !own && !plain.includes("model")) return 0;
  const votes = [family && family === familyOf(skeleton), own === gender, own === "neutral"];
  return (
    votes.reduce((sum: number, vote) => sum * 2 + (vote ? 1 : 0), 1) +
    (family === "smplx" ? 0.5 : 0)
  );
}

export function chooseModel(names: string[], preference: BodyPreference): string {
  const { skeleton = "", gender = "" } = withoutSlips(
    preference,
    ["skeleton", "gender"],
    "preference",
  );
  check.strings([skeleton, gender], "the preferred skeleton and gender", 2);
  const ranked = (ending: RegExp): string[] =>
    names
      .filter((name) => ending.test(name))
      .sort((a, b) => likelihood(b, preference) - likelihood(a, preference));
  const [archives, [pickle]] = [ranked(/\.npz$/i), ranked(/\.pkl$/i)];
  const [best] = archives;
  if (best && (likelihood(best, preference) > 0 || (archives.length === 1 && !pickle))) return best;
  // The model's reader says how to convert it.
  if (pickle) return pickle;
  throw new MarrowError("no-body-model", `no body model is there. ${WHERE}`);
}

/** `using` gives a file's bytes to some work, and names the file in whatever that throws. */
export function assembleBody(
  name: string,
  names: string[],
  using: <T>(name: string, work: (bytes: check.Bytes) => T) => T,
): BodyModel {
  const beside = <T>(wanted: string, work: (bytes: check.Bytes) => T): T | undefined => {
    const [found] = [name.toLowerCase().replace(/[^/]*$/, wanted), wanted].flatMap((path) =>
      names.filter((other) => other.toLowerCase() === path),
    );
    return found === undefined ? undefined : using(found, work);
  };
  const body = using(name, (bytes) => new BodyModel(bytes, { gender: genderOf(name) }));
  try {
    const hands = body.family === "soma" ? "relaxed_hands_rest_pose.npy" : "mean_hands.npy";
    beside(hands, (bytes) => body.setRelaxedHands(realValues(bytes)));
    beside("beta.npy", (bytes) => body.setShape({ betas: realValues(bytes) }));
  } catch (error) {
    body.dispose();
    throw error;
  }
  return body;
}

function realValues(file: check.Bytes): number[] {
  const { data, dtype, shape } = readNpy(file);
  if (/^(float|u?int)/.test(dtype)) return Array.from(data as ArrayLike<number | bigint>, Number);
  throw new MarrowError(
    "bad-body",
    `it holds ${dtype} (${shape.join(", ")}); it needs real numbers.`,
  );
}

/** A body from the files of its folder, by name, such as those dropped on a page. */
export function bodyFromFiles(
  files: Record<string, check.Bytes>,
  preference: BodyPreference = {},
): BodyModel {
  const entries = Object.entries(check.object(files, "files"));
  const byName = new Map(entries.map(([path, bytes]) => [modelName(path), bytes]));
  const using = <T>(name: string, work: (bytes: check.Bytes) => T): T => {
    try {
      return work(check.bytes(byName.get(name), "it"));
    } catch (cause) {
      throw namedError(name, cause);
    }
  };
  const names = [...byName.keys()].filter((name) => !/(^|\/)\./.test(name));
  return assembleBody(chooseModel(names.sort(), preference), names, using);
}
