import { MarrowError } from "marrow-motion";
import { didYouMean, packageVersion } from "marrow-motion/node";

import { complain, complainOf, outliveReaders, say, UsageError } from "./terminal.js";

interface Command {
  help: string;
  run(args: string[]): Promise<void>;
}

const COMMANDS = new Map<string, () => Promise<Command>>([
  ["convert", () => import("./convert.js")],
  ["inspect", () => import("./inspect.js")],
  ["render", () => import("./render.js")],
  ["skin", () => import("./skin.js")],
  ["fit", () => import("./fit.js")],
]);

const HELP = `marrow COMMAND [options]

  convert IN OUT   convert a motion, or put it on a character
  inspect FILE     say what a file holds
  render MOTION... draw videos and masks, with their camera and joints
  skin MOTION      pose a body model, and write its vertices
  fit KEYPOINTS    find the joint angles that give these points

"marrow COMMAND --help" lists a command's options.
The exit code is 0 for success, 1 for bad input and 2 for bad usage.`;

const isHelp = (arg: string | undefined): boolean => arg === "--help" || arg === "-h";

async function main([name, ...args]: (string | undefined)[]): Promise<number> {
  const command = await COMMANDS.get(name ?? "")?.();
  try {
    if (name === "--version") {
      say(packageVersion());
    } else if (isHelp(name) || (command && args.some(isHelp))) {
      say(command?.help ?? HELP);
    } else if (command) {
      await command.run(args as string[]);
    } else {
      if (!name) throw new UsageError("a command is needed.");
      throw new UsageError(
        `there is no command "${name}".${didYouMean(name, [...COMMANDS.keys()])}`,
      );
    }
    return 0;
  } catch (error) {
    if (!(error instanceof MarrowError)) throw error;
    if (error.code !== "bad-usage") {
      complainOf(error);
      return 1;
    }
    complain(`marrow: ${error.message}\nSee "marrow ${command ? `${name} ` : ""}--help".`);
    return 2;
  }
}

outliveReaders();
void main(process.argv.slice(2)).then((code) => (process.exitCode ||= code));
