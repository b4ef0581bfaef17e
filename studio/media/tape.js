/**
 * A track's Ogg, decoded a chunk at a time: forty minutes whole would take 850 MB. A chunk is the header pages and
 * a run of audio pages, and its last page's granule position says at which sample it ends.
 * @typedef {{offset: number, end: number, sample: number}} Page
 */
import {countWhile} from "../reader/warpbeat-level.js";

export const RATE = 44100;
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
  #bytes;
  #pages;
  #decoder = new OfflineAudioContext(2, 1, RATE);
  /** @type {Map<number, Promise<{buffer: AudioBuffer, start: number}>>} */
  #chunks = new Map();

  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#pages = readPages(bytes);
  }

  /** The decoded sound that holds a time: the buffer, the time of its first sample, and when the next takes over. @param {number} time */
  async chunkAt(time) {
    const index = Math.floor(Math.max(time, 0) / CHUNK_SECONDS);
    const chunk = this.#chunks.get(index) ?? this.#decode(index);
    this.#chunks.delete(index);
    this.#chunks.set(index, chunk);
    if (this.#chunks.size > KEPT_CHUNKS) this.#chunks.delete([...this.#chunks.keys()][0]);
    return {...(await chunk), end: (index + 1) * CHUNK_SECONDS};
  }

  /** @param {number} index */
  async #decode(index) {
    const pages = this.#pages;
    /** @param {number} seconds */
    const pageAt = (seconds) => countWhile(pages, (page) => page.sample <= seconds * RATE);
    const headers = pageAt(0);
    const first = Math.max(pageAt(index * CHUNK_SECONDS) - 2, headers);
    const last = pages[Math.min(pageAt((index + 1) * CHUNK_SECONDS), pages.length - 1)];
    const parts = [this.#bytes.slice(0, pages[headers].offset), this.#bytes.slice(pages[first].offset, last.end)];
    const buffer = await this.#decoder.decodeAudioData(await new Blob(parts).arrayBuffer()).catch(() => {
      throw new Error("this browser cannot decode Ogg Vorbis, so there is no sound");
    });
    return {buffer, start: first === headers ? 0 : (last.sample - buffer.length) / RATE};
  }
}
