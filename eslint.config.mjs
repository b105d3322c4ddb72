import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

function onPublicEntries(files, waysOut) {
  const message = "Import the library by one of the package's entries, such as marrow-motion/io.";
  const paths = [...waysOut, "(^|/)dist/"];
  const dynamic = paths.map((path) => ({
    selector: `ImportExpression[source.value=/${path.replaceAll("/", "\\u002F")}/]`,
    message,
  }));
  return {
    files: [files],
    rules: {
      "no-restricted-imports": ["error", { patterns: paths.map((regex) => ({ regex, message })) }],
      "no-restricted-syntax": ["error", ...dynamic],
    },
  };
}

export default [
  { ignores: ["build/", "dist/", "out/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  // The command and the page are users like any other.
  onPublicEntries("web/src/cli/**", ["^\\.\\./"]),
  onPublicEntries("web/studio/src/*.ts", ["^\\.\\./"]),
  onPublicEntries("web/studio/src/*/**", ["^(\\.\\./){2}"]),
  {
    files: ["bindings/*.js"],
    languageOptions: {
      globals: {
        addToLibrary: "readonly",
        Module: "readonly",
        instantiateSync: "writable",
        wasmBinaryFile: "writable",
      },
    },
  },
];
