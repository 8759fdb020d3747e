import * as bindings from "../wasm/main/bindings.js";
import { loader, type WasmSource } from "./module.js";

const load = loader(bindings.default, () => new URL("../wasm/main/bindings_bg.wasm", import.meta.url));
let isLoaded = false;

/** Loads the WebAssembly. Wait for it before making a world, a controller or a character. */
export async function init(source?: WasmSource): Promise<void> {
  await load(source);
  isLoaded = true;
}

/** @internal */
export function native(): typeof bindings {
  if (!isLoaded) throw new Error("call `await init()` before using Surefoot");
  return bindings;
}
