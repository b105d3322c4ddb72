// Linked into Emscripten's glue. Its own instantiateWasm hook cannot start a module synchronously.
wasmBinaryFile = "";
instantiateSync = (_file, imports) => [new WebAssembly.Instance(Module["compiled"], imports)];
