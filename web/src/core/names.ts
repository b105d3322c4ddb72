/** A few names, for a message. */
export function listed(names: string[]): string {
  const shown = names.slice(0, 5).map((name) => JSON.stringify(name));
  const more = names.length - shown.length;
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** `name`, with a number if one of `others` has it. */
export function unusedName(name: string, others: { name?: string }[]): string {
  const taken = new Set(others.map((other) => other.name));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} ${number}`;
  return unused;
}
