export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export const input = (id: string): HTMLInputElement => byId(id);
export const select = (id: string): HTMLSelectElement => byId(id);
export const isChecked = (id: string): boolean => input(id).checked;

/** Strings become text nodes, so a name from a file is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export type Choice = [value: string, label: string];

export function fillSelect(menu: HTMLSelectElement, choices: Choice[], value: string): void {
  menu.replaceChildren(...choices.map(([key, label]) => new Option(label, key)));
  menu.value = value;
}

export function radio(name: string, value: string): HTMLInputElement {
  return document.querySelector(`[name="${name}"][value="${value}"]`)!;
}

export function onChoice<Value extends string>(
  id: string,
  listener: (value: Value) => unknown,
): void {
  byId(id).addEventListener(
    "change",
    ({ target }) => void listener((target as HTMLInputElement).value as Value),
  );
}

export function onClick(id: string, listener: () => unknown): void {
  byId(id).addEventListener("click", () => void listener());
}

/** One of the style sheet's colours. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
