// The module that `make npm` builds beside this file. entries.c defines its functions. A pointer or a flag is a number.
export interface Module {
  HEAPU8: Uint8Array<ArrayBuffer>;
  addFunction(callback: (...numbers: number[]) => number, signature: string): number;
  _malloc(size: number): number;
  _free(block: number): void;
  _warpbeat_free(text: number): void;
  _warpbeat_listener_free(listener: number): void;
  _wb_js_set_progress(progress: number): void;
  _wb_js_set_options(
    recipe: number,
    difficulty: number,
    seed: number,
    bpm: number,
    offset: number,
    meter: number,
    loop: number,
  ): void;
  _wb_js_add_file(name: number, bytes: number, length: number): number;
  _wb_js_listen(rate: number, channels: number, seconds: number, title: number, artist: number, id: number): number;
  _wb_js_feed(listener: number, planes: number, channels: number, count: number, frames: number): number;
  _wb_js_analyze(listener: number): number;
  _wb_js_generate(analysis: number): number;
  _wb_js_error_status(): number;
  _wb_js_error_message(): number;
}

export default function createModule(settings: {wasmBinary: BufferSource}): Promise<Module>;
