import { MarrowError } from "../core/error.js";
import { packageVersion } from "../node/version.js";
import { complain, complainOf, say, UsageError, withNegativeValues } from "./terminal.js";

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

function isUsageError(error: unknown): error is Error {
  return (
    error instanceof UsageError ||
    String((error as NodeJS.ErrnoException).code).startsWith("ERR_PARSE_ARGS")
  );
}

async function main([name, ...args]: (string | undefined)[]): Promise<number> {
  const command = await COMMANDS.get(name ?? "")?.();
  try {
    if (name === "--version") {
      say(packageVersion());
    } else if (isHelp(name) || (command && args.some(isHelp))) {
      say(command?.help ?? HELP);
    } else if (command) {
      await command.run(withNegativeValues(args as string[]));
    } else {
      throw new UsageError(name ? `there is no command "${name}".` : "a command is needed.");
    }
    return 0;
  } catch (error) {
    if (error instanceof MarrowError) {
      complainOf(error);
      return 1;
    }
    if (!isUsageError(error)) throw error;
    complain(`marrow: ${error.message}\n\n${command?.help ?? HELP}`);
    return 2;
  }
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
