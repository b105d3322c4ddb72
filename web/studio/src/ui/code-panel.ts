import { byId, element, onClick } from "./dom.js";

const TOKENS = /("(?:\\.|[^"\\])*"|\/\/.*|\b(?:import|from|const|await|async|new|as)\b)/;

export function showCode(code: string): void {
  const kindOf = (token: string): string =>
    ({ '"': "string", "/": "comment" })[token[0]] ?? "keyword";
  // Splitting on a group leaves the tokens at the odd places.
  const parts = code
    .split(TOKENS)
    .map((text, i) => (i % 2 ? element("span", { className: kindOf(text) }, text) : text));
  byId("code").replaceChildren(...parts);
  byId("copy").textContent = "Copy";
}

export function listenToCode(): void {
  onClick("copy", async () => {
    getSelection()?.selectAllChildren(byId("code"));
    try {
      await navigator.clipboard.writeText(byId("code").textContent);
      byId("copy").textContent = "Copied";
    } catch {
      byId("copy").textContent = "Selected: copy with the keyboard";
    }
  });
}
