import { MarrowError, messageOf } from "./error.js";
import type { ErrorCode } from "./error-codes.js";

/** Where a wasm file comes from: its URL, its bytes, a response, or the compiled module. */
export type WasmSource =
  string | URL | ArrayBuffer | ArrayBufferView | Response | Promise<Response> | WebAssembly.Module;

/** What every wasm file exposes. */
export interface BaseApi {
  release(address: number): void;
}

type Failure = Pick<MarrowError, "code" | "message">;
type Binding = (...args: unknown[]) => unknown;
interface Glue extends Record<string, unknown> {
  stackSave(): number;
  stackRestore(pointer: number): void;
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const given: unknown = await source;
  if (typeof given === "string" || given instanceof URL) {
    const isRemote = /^(https?|data|blob):/.test(String(given));
    const fs = isRemote ? undefined : globalThis.process?.getBuiltinModule?.("node:fs");
    if (!fs) return compile(fetch(given));
    return compile(fs.readFileSync(String(given).startsWith("file:") ? new URL(given) : given));
  }
  // Not by its class: in Node, naming `Response` starts a wasm of Node's own.
  const response = given as Response | null;
  if (response?.ok === undefined) return WebAssembly.compile(given as BufferSource);
  if (!response.ok) throw new Error(`${response.url} answered HTTP ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** One wasm file: loads it once, and turns its failures into `MarrowError`s. */
export class Runtime<Api extends BaseApi> {
  #api: Api | undefined;
  #loading: Promise<void> | undefined;

  constructor(
    private readonly entry: string,
    public glue?: (hooks: object) => unknown,
  ) {}

  get started(): boolean {
    return this.#api !== undefined;
  }

  get api(): Api {
    if (this.#api) return this.#api;
    throw new MarrowError("not-initialised", `call "await init()" from ${this.entry} first.`);
  }

  async load(source: WasmSource): Promise<void> {
    if (this.started) return;
    this.#loading ??= compile(source)
      .then((compiled) => this.start(compiled))
      .catch((cause: unknown) => {
        this.#loading = undefined;
        throw this.failure(cause);
      });
    return this.#loading;
  }

  /** Why the wasm did not load or start, and what to do about it. */
  failure(cause: unknown): MarrowError {
    const mend =
      cause instanceof RangeError
        ? "WebAssembly reserves 10 GB of addresses, so lift ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler"
        : "Pass its URL or bytes to init(). If the package has none, it was installed without its build: reinstall without --ignore-scripts";
    const message = `the wasm of ${this.entry} did not load: ${messageOf(cause)}. ${mend}.`;
    return new MarrowError("init-failed", message, { cause });
  }

  /** Unless this has started, runs on another wasm that has all of its functions. */
  fallBackOn(superset: Runtime<Api>): void {
    this.#api ??= superset.api;
  }

  start(compiled: WebAssembly.Module): void {
    if (this.started) return;
    let failure: Failure | undefined;
    const glue = this.glue!({
      compiled,
      textEncoder: new TextEncoder(),
      textDecoder: new TextDecoder(),
      onError: (error: Failure) => (failure = error),
    }) as Glue;
    const stack = glue.stackSave();
    // Fixed parameters, because a rest array would be allocated on every call.
    const guard =
      (binding: Binding): Binding =>
      (a, b, c, d, e, f) => {
        let result: unknown;
        try {
          result = binding(a, b, c, d, e, f);
        } catch (cause) {
          glue.stackRestore(stack);
          failure ??= { code: codeOf(cause), message: messageOf(cause) };
        }
        if (!failure) return result;
        const { code, message } = failure;
        failure = undefined;
        throw new MarrowError(code, message);
      };
    const bindings = Object.entries(glue).filter(([, value]) => typeof value === "function");
    this.#api = Object.fromEntries(
      bindings.map(([name, binding]) => [name, guard(binding as Binding)]),
    ) as unknown as Api;
  }
}

/** For what JavaScript throws while wasm is copying: a detached array, or no room for a result. */
function codeOf(cause: unknown): ErrorCode {
  if (cause instanceof TypeError) return "bad-argument";
  return cause instanceof RangeError ? "out-of-memory" : "internal";
}

/** A view of wasm memory that is made again only after growth has emptied it. */
export function lastingView<View extends { length: number }>(make: () => View): () => View {
  let view: View | undefined;
  return () => (view?.length ? view : (view = make()));
}
