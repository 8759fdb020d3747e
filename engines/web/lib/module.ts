/** Where a WebAssembly module comes from, if a bundler has moved it. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** @internal Loads a module once, or again after a failure. */
export function loader(
  start: (options: { module_or_path: WasmSource | Promise<WasmSource> }) => Promise<unknown>,
  usual: () => URL,
): (source?: WasmSource) => Promise<unknown> {
  let loading: Promise<unknown> | undefined;
  return (source = usual()) => {
    loading ??= start({ module_or_path: source instanceof URL ? read(source) : source }).catch((cause: unknown) => {
      loading = undefined;
      throw new Error(
        `Surefoot's WebAssembly cannot be loaded; if a bundler has moved it, give its address: ${cause}`,
        { cause },
      );
    });
    return loading;
  };
}

/** Node's `fetch` does not open files. Its own module is not imported, because a bundler would look for it. */
function read(file: URL): Promise<Response | BufferSource> {
  const files = file.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs/promises");
  return files ? files.readFile(file) : fetch(file);
}
