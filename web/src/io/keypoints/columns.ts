// Which columns of a table are which point's coordinates.
import { refuse } from "../../ik/named-arrays.js";

export interface PointColumns {
  name: string;
  /** Of x, y, z and the confidence. */
  columns: (number | undefined)[];
}

const AXIS = "x|y|z|v|vis|visibility|c|conf|confidence|score|likelihood";
/** `nose_x`, and `x_nose` or `X12`. */
const STYLES = [
  new RegExp(`^(?<name>.*?)[ _.:-]?(?<axis>${AXIS})$`, "i"),
  new RegExp(`^(?<axis>${AXIS})(?:[ _.:-]|(?=\\d))(?<name>.+)$`, "i"),
];
const LONGEST_LABEL = 200;

/** Without a comment's mark or a unit. */
export const labelOf = (cell: string): string =>
  cell
    .slice(0, LONGEST_LABEL)
    .replace(/^# ?/, "")
    .replace(/ ?[([]\w*[)\]]$/, "");

function inStyle(labels: string[], style: RegExp): PointColumns[] {
  const points = new Map<string, PointColumns>();
  labels.forEach((label, column) => {
    const { name, axis } = style.exec(label)?.groups ?? {};
    if (axis === undefined) return;
    const point = points.get(name) ?? { name, columns: [] };
    const place = axis.length === 1 && /[xyz]/i.test(axis) ? "xyz".indexOf(axis.toLowerCase()) : 3;
    if (place < 3 && point.columns[place] !== undefined)
      refuse(`two columns are called ${label}. Keep one person in a file.`);
    point.columns[place] ??= column;
    points.set(name, point);
  });
  return [...points.values()].filter(
    ({ columns }) => columns[0] !== undefined && columns[1] !== undefined,
  );
}

export function pointColumns(labels: string[]): PointColumns[] {
  return STYLES.map((style) => inStyle(labels, style)).reduce((a, b) =>
    b.length > a.length ? b : a,
  );
}

/** A row of names, each over its point's first column or over all of them, joined to a row of axes. */
export function joinedLabels(names: string[], axes: string[]): string[] {
  let name = "";
  return Array.from({ length: Math.max(names.length, axes.length) }, (_, column) => {
    name = names[column] || name;
    const axis = new RegExp(`^(${AXIS})\\d*$`, "i").exec(axes[column] ?? "")?.[1];
    return axis ? `${name}_${axis}` : axes[column] || (names[column] ?? "");
  });
}
