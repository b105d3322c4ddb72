// Every real motion on five characters. Each cell is a measure of docs/benchmarks.md, "Contacts".
import {
  CHARACTERS,
  characterCase,
  motionCase,
  motionFacts,
} from "../../tests/support/contact-cases.mjs";
import { CONTACT_LIMITS } from "../../tests/support/contact-limits.mjs";
import { measureContacts } from "../../tests/support/contact-measures.mjs";
import { printRow } from "./measure.mjs";

const LIMITS = Object.entries(CONTACT_LIMITS);

function printHeading(...names) {
  console.log();
  printRow(...names);
  printRow(...names.map(() => "---"));
}

function summaryOf(values, { most, print }) {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  const within = sorted.filter((value) => value <= most).length;
  return `${within}/${sorted.length}; ${print(sorted.at(-1))}`;
}

export async function run() {
  const motions = await Promise.all(motionFacts().map(motionCase));
  const summaries = [];
  printHeading("Character", "Motion", ...Object.keys(CONTACT_LIMITS));
  for (const name of Object.keys(CHARACTERS)) {
    const character = await characterCase(name);
    const rows = [];
    for (const motion of motions) {
      const measures = await measureContacts(character, motion);
      const values = LIMITS.map(([, { of }]) => of(measures));
      const cells = LIMITS.map(([, { most, print }], i) =>
        values[i] === undefined ? "" : print(values[i]) + (values[i] > most ? " MISSED" : ""),
      );
      printRow(name, motion.path, ...cells);
      rows.push(values);
    }
    summaries.push([
      name,
      ...LIMITS.map(([, limit], i) =>
        summaryOf(
          rows.map((row) => row[i]),
          limit,
        ),
      ),
    ]);
  }
  printHeading("Within the bound; worst", ...Object.keys(CONTACT_LIMITS));
  for (const summary of summaries) printRow(...summary);
}
