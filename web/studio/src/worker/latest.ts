/** A cache of one: the last thing that was made, and the key that it was made for. */
export function latest<Value>(): (
  key: unknown[],
  make: () => Value | Promise<Value>,
) => Promise<Value> {
  let kept: { text: string; value: Value } | undefined;
  return async (key, make) => {
    const text = JSON.stringify(key);
    if (kept?.text !== text) kept = { text, value: await make() };
    return kept.value;
  };
}
