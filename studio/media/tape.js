/**
 * A track's audio, decoded a chunk at a time: forty minutes whole would take 850 MB. A chunk of its Ogg is the header
 * pages and a run of audio pages, and its last page's granule position says at which sample it ends. A browser that
 * cannot decode Ogg gets each chunk from the server as WAV, which is nine times the bytes.
 * @typedef {{offset: number, end: number, sample: number}} Page
 * @typedef {{buffer: AudioBuffer, start: number}} Chunk with the time of its first sample
 */
import {fetchBytes} from "../core/api.js";
import {countWhile} from "../reader/warpbeat-level.js";

export const RATE = 44100;
/** As long as the server's WAV is. */
const CHUNK_SECONDS = 10;
const KEPT_CHUNKS = 8;
const PAGE_HEADER = 27;

/** @param {ArrayBuffer} bytes @returns {Page[]} */
function readPages(bytes) {
  const view = new DataView(bytes);
  const pages = [];
  for (let offset = 0, sample = 0; offset + PAGE_HEADER <= bytes.byteLength;) {
    const segments = new Uint8Array(bytes, offset + PAGE_HEADER, view.getUint8(offset + 26));
    const end = offset + PAGE_HEADER + segments.length + segments.reduce((sum, size) => sum + size, 0);
    sample = Math.max(sample, Number(view.getBigInt64(offset + 6, true)));
    pages.push({offset, end, sample});
    offset = end;
  }
  return pages;
}

export class Tape {
  #address;
  #decoder = new OfflineAudioContext(2, 1, RATE);
  #decodesOgg = new Audio().canPlayType('audio/ogg; codecs="vorbis"') !== "";
  /** @type {Promise<{bytes: ArrayBuffer, pages: Page[]}> | undefined} */
  #ogg;
  /** @type {Map<number, Promise<Chunk>>} */
  #chunks = new Map();
  #preloaded = -1;

  /** @param {string} address of the Ogg */
  constructor(address) {
    this.#address = address;
    if (this.#decodesOgg) this.#fetchOgg();
  }

  /** What fails is forgotten, so that it is tried again. */
  #fetchOgg() {
    this.#ogg ??= fetchBytes(this.#address).then((bytes) => ({bytes, pages: readPages(bytes)}));
    this.#ogg.catch(() => (this.#ogg = undefined));
    return this.#ogg;
  }

  /** The decoded sound that holds a time, and when the next takes over. @param {number} time */
  async chunkAt(time) {
    const index = Math.floor(Math.max(time, 0) / CHUNK_SECONDS);
    const chunk = this.#chunks.get(index) ?? this.#decode(index);
    chunk.catch(() => this.#chunks.delete(index));
    this.#chunks.delete(index);
    this.#chunks.set(index, chunk);
    if (this.#chunks.size > KEPT_CHUNKS) this.#chunks.delete([...this.#chunks.keys()][0]);
    return {...(await chunk), end: (index + 1) * CHUNK_SECONDS};
  }

  /** It tries each chunk once, and leaves a failure for playing to report. @param {number} time */
  preload(time) {
    const index = Math.floor(time / CHUNK_SECONDS);
    if (index !== this.#preloaded) this.chunkAt(time).catch(() => {});
    this.#preloaded = index;
  }

  /** @param {number} index @returns {Promise<Chunk>} */
  async #decode(index) {
    const chunk = this.#decodesOgg && (await this.#decodeOgg(index));
    if (chunk) return chunk;
    this.#decodesOgg = false;
    const start = index * CHUNK_SECONDS;
    return {buffer: await this.#decoder.decodeAudioData(await fetchBytes(`${this.#address}.wav?from=${start}`)), start};
  }

  /** Null if the browser cannot after all. @param {number} index */
  async #decodeOgg(index) {
    const {bytes, pages} = await this.#fetchOgg();
    /** @param {number} seconds */
    const pageAt = (seconds) => countWhile(pages, (page) => page.sample <= seconds * RATE);
    const headers = pageAt(0);
    const first = Math.max(pageAt(index * CHUNK_SECONDS) - 2, headers);
    const last = pages[Math.min(pageAt((index + 1) * CHUNK_SECONDS), pages.length - 1)];
    const parts = [bytes.slice(0, pages[headers].offset), bytes.slice(pages[first].offset, last.end)];
    const buffer = await this.#decoder.decodeAudioData(await new Blob(parts).arrayBuffer()).catch(() => null);
    return buffer && {buffer, start: first === headers ? 0 : (last.sample - buffer.length) / RATE};
  }
}
