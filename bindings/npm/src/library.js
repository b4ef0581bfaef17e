/**
 * libwarpbeat in WebAssembly. Its calls block, so this runs in a worker.
 * @typedef {import("./requests.js").Request} Request
 * @typedef {{share: number} | {text: string} | {code: import("./error.js").ErrorCode, message: string}} Answer
 */
import {WarpbeatError} from "./error.js";
import createModule from "./wasm/warpbeat.js";

const BLOCK_FRAMES = 16384;
const NOT_GIVEN = -1;
/** By their numbers in warpbeat.h. @type {Record<number, import("./error.js").ErrorCode>} */
const ERROR_CODES = {1: "BAD_INPUT", 2: "OVER_LIMIT", 4: "OUT_OF_MEMORY"};

/** One request's use of the module, and the memory that it has taken there. */
class Call {
  /** @type {number[]} */
  #blocks = [];
  #wasm;

  /** @param {import("./wasm/warpbeat.js").Module} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  end() {
    for (const block of this.#blocks) this.#wasm._free(block);
  }

  /** @param {number} size */
  #allocate(size) {
    const block = this.#wasm._malloc(size);
    if (!block) throw new WarpbeatError("OUT_OF_MEMORY", "out of memory");
    this.#blocks.push(block);
    return block;
  }

  /** A NUL follows the copy. @param {Uint8Array} bytes */
  #copyBytes(bytes) {
    const block = this.#allocate(bytes.length + 1);
    this.#wasm.HEAPU8.set(bytes, block);
    this.#wasm.HEAPU8[block + bytes.length] = 0;
    return block;
  }

  /** @param {string | undefined} text */
  #copyText(text) {
    return text === undefined ? 0 : this.#copyBytes(new TextEncoder().encode(text));
  }

  /** @param {number} start */
  #readText(start) {
    const bytes = this.#wasm.HEAPU8;
    return new TextDecoder().decode(bytes.subarray(start, bytes.indexOf(0, start)));
  }

  /** Throws the library's error if its function gave NULL or false. @param {number} result */
  #checked(result) {
    if (result) return result;
    const wasm = this.#wasm;
    throw new WarpbeatError(ERROR_CODES[wasm._wb_js_error_status()], this.#readText(wasm._wb_js_error_message()));
  }

  /** @param {number} result */
  #takeText(result) {
    const text = this.#readText(this.#checked(result));
    this.#wasm._warpbeat_free(result);
    return text;
  }

  /** @param {Request["settings"]} settings */
  configure({recipe, difficulty, seed = NOT_GIVEN, bpm = 0, offset = NOT_GIVEN, meter = 0, loop = false, files}) {
    const wasm = this.#wasm;
    wasm._wb_js_set_options(this.#copyText(recipe), this.#copyText(difficulty), seed, bpm, offset, meter, Number(loop));
    for (const [name, bytes] of files)
      if (!wasm._wb_js_add_file(this.#copyText(name), this.#copyBytes(bytes), bytes.length))
        throw new WarpbeatError("OVER_LIMIT", `there are too many files, from "${name}" on`);
  }

  /** @param {number} listener @param {Float32Array[]} channels */
  #feed(listener, channels) {
    const wasm = this.#wasm;
    const blockBytes = BLOCK_FRAMES * channels.length * Float32Array.BYTES_PER_ELEMENT;
    const [planes, frames] = [this.#allocate(blockBytes), this.#allocate(blockBytes)];
    for (let first = 0; first < channels[0].length; first += BLOCK_FRAMES) {
      const count = Math.min(BLOCK_FRAMES, channels[0].length - first);
      // The view is made anew, since a memory that has grown leaves the old ones empty.
      const view = new Float32Array(wasm.HEAPU8.buffer, planes, count * channels.length);
      for (const [index, channel] of channels.entries())
        view.set(channel.subarray(first, first + count), index * count);
      this.#checked(wasm._wb_js_feed(listener, planes, channels.length, count, frames));
    }
  }

  /** @param {import("./requests.js").Samples} samples */
  analyze({channels, sampleRate, title, artist, id}) {
    const wasm = this.#wasm;
    const seconds = channels[0].length / sampleRate;
    const [titleText, artistText, idText] = [title, artist, id].map((text) => this.#copyText(text));
    const listener = this.#checked(
      wasm._wb_js_listen(sampleRate, channels.length, seconds, titleText, artistText, idText),
    );
    try {
      this.#feed(listener, channels);
      return this.#takeText(wasm._wb_js_analyze(listener));
    } finally {
      wasm._warpbeat_listener_free(listener);
    }
  }

  /** @param {string} analysis */
  generate(analysis) {
    return this.#takeText(this.#wasm._wb_js_generate(this.#copyText(analysis)));
  }
}

/** @param {Promise<BufferSource>} bytes @param {(answer: Answer) => void} post */
async function loadModule(bytes, post) {
  const wasm = await createModule({wasmBinary: await bytes});
  /** @type {(context: number, share: number) => number} */
  const reportProgress = (_context, share) => {
    post({share});
    return 1;
  };
  wasm._wb_js_set_progress(wasm.addFunction(reportProgress, "iid"));
  return wasm;
}

/**
 * Returns a function that takes one request at a time. It posts shares of progress, and then a text or an error.
 * @param {() => Promise<BufferSource>} readModule gives the bytes of warpbeat.wasm
 * @param {(answer: Answer) => void} post
 * @returns {(request: Request) => Promise<void>}
 */
export function serve(readModule, post) {
  /** @type {import("./wasm/warpbeat.js").Module | undefined} */
  let wasm;
  return async ({input, settings}) => {
    try {
      wasm ??= await loadModule(readModule(), post);
      const call = new Call(wasm);
      try {
        call.configure(settings);
        post({text: typeof input === "string" ? call.generate(input) : call.analyze(input)});
      } finally {
        call.end();
      }
    } catch (error) {
      if (error instanceof WarpbeatError) post({code: error.code, message: error.message});
      else post({code: "FAILED", message: `Warpbeat's WebAssembly failed: ${error}`});
    }
  };
}
