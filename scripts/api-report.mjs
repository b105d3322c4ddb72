// Prints what the package promises: each entry's names, their declarations, and the command's flags.
// `npm run api` stores it in tests/public-api.txt, and a test compares the two.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";

import ts from "typescript";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.entries(exports)
  .filter(([, path]) => path.endsWith(".js"))
  .map(([name, path]) => [
    name.replace(".", "marrow-motion"),
    resolve(path.replace(/js$/, "d.ts")),
  ]);
const program = ts.createProgram(
  entries.map(([, path]) => path),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolved = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const isOurs = (node) => relative("dist", node.getSourceFile().fileName)[0] !== ".";
const isTopLevel = (node) => ts.isSourceFile(node.parent ?? node) && !ts.isSourceFile(node);

const declarations = new Set();

/** Notes a symbol's declarations, and those of every type that they mention. */
function note(symbol) {
  for (const found of resolved(symbol).declarations ?? []) {
    const node = ts.isVariableDeclaration(found) ? found.parent.parent : found;
    if (!isOurs(node) || !isTopLevel(node) || declarations.has(node)) continue;
    declarations.add(node);
    const visit = (child) => {
      const mentioned = ts.isIdentifier(child) && checker.getSymbolAtLocation(child);
      if (mentioned) note(mentioned);
      child.forEachChild(visit);
    };
    node.forEachChild(visit);
  }
}

for (const [name, path] of entries) {
  const symbols = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(path)),
  );
  console.log(
    `# ${name}\n${symbols
      .map((symbol) => symbol.name)
      .sort()
      .join("\n")}\n`,
  );
  symbols.forEach(note);
}

const texts = [...declarations].map((node) =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export )?(declare )?/, "")
    .replace(/^\s*(#private;|private .*)\n/gm, ""),
);
console.log(`# Declarations\n${[...new Set(texts)].sort().join("\n")}\n`);

const help = (...args) =>
  execFileSync(process.execPath, ["bin/marrow.js", ...args, "--help"], { encoding: "utf8" });
for (const [, command] of help().matchAll(/^ {2}(\w+) /gm)) {
  const flags = new Set(help(command).match(/--[a-z][a-z-]*/g));
  console.log(`# marrow ${command}\n${[...flags].sort().join("\n")}\n`);
}
