// Replaces parts of Emscripten's JavaScript that the bindings never use, to keep the glue small.
// Strings cross as bytes, and nothing sets a timer or exits.
const unused = [
  "_embind_register_std_string",
  "_embind_register_std_wstring",
  "_setitimer_js",
  "_emscripten_runtime_keepalive_clear",
  "proc_exit",
];
for (const name of unused) addToLibrary({ [name]: () => {}, [`${name}__deps`]: [] });
