// A worker that runs one of three.js's decoders. Only the page can make a blob of its own origin.
const source = new URL(new URLSearchParams(self.location.search).get("source"));
if (source.protocol === "blob:" && source.origin === self.location.origin)
  self.importScripts(source.href);
