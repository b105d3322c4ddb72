// The library's messages name the command's flags and the roles of its API. The page has controls for both.
const CONTROLS: Record<string, string> = {
  "up-axis": "Up axis",
  units: "Units",
  fps: "Frame rate",
};

export const spoken = (role: string): string =>
  role.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function inPageWords(message: string): string {
  return message
    .replace(
      /give --(up-axis|units|fps)(?: \(\w+\))?(?: ([^\s.]+))?/,
      (_, flag: string, value?: string) => `set ${CONTROLS[flag]}${value ? ` to ${value}` : ""}`,
    )
    .replace(/the repair option \(--repair\)|--repair/, "Repair")
    .replace("--cleanup video", "Video clean-up")
    .replace(/with --(encoding( or the option encoding)?|layout \(layout\))/, "in the menu")
    .replace(/Give --encoding (\S+),/, "Choose $1 in the menu,")
    .replace(/Name the model or skeleton \(.*?\), or leave/, "Leave")
    .replace(/(?<![\w:"])(left|right)([A-Z][a-z]+)+\b/g, spoken);
}
