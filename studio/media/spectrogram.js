/** The binary spectrogram of docs/formats.md, drawn from cached tiles so that any zoom costs the same. */
import {fetchBytes} from "../core/api.js";
import {clamp} from "../core/format.js";

const TILE = 256;
const KEPT_TILES = 128;
const RANGE_DB = 62;
const LOWEST_CEILING = 140;
const RAMP = [
  [8, 10, 18],
  [24, 20, 76],
  [104, 32, 132],
  [214, 74, 104],
  [250, 176, 66],
  [255, 250, 226],
];

/** The level that one value in a thousand is above. @param {Uint8Array} levels */
function ceilingOf(levels) {
  const [counts, stride] = [new Uint32Array(256), 2 * Math.floor(levels.length / 2e6) + 1];
  for (let index = 0; index < levels.length; index += stride) counts[levels[index]] += stride;
  let [level, above] = [255, 0];
  while (level > LOWEST_CEILING && (above += counts[level]) <= levels.length / 1000) level--;
  return level;
}

export class Spectrogram {
  /** Item n has a column for each 2 to the n frames. */
  #pyramid;
  /** @type {Map<string, OffscreenCanvas>} */
  #tiles = new Map();
  #colours = new Uint32Array(256);

  /** @param {string} track */
  static async fetch(track) {
    return new Spectrogram(await fetchBytes(`v1/tracks/${track}/spectrum`));
  }

  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    const header = new DataView(bytes);
    this.bands = header.getUint32(20, true);
    this.rate = header.getFloat32(24, true);
    this.lowestHz = header.getFloat32(28, true);
    this.bandsPerOctave = header.getFloat32(32, true);
    this.#pyramid = [new Uint8Array(bytes, header.getUint32(12, true))];
    while (this.#pyramid[this.#pyramid.length - 1].length > TILE * this.bands) this.#halve();
    const [ceiling, channels] = [ceilingOf(this.#pyramid[0]), new Uint8Array(this.#colours.buffer)];
    for (let level = 0; level < 256; level++) {
      const along = clamp(1 + ((level - ceiling) * header.getFloat32(40, true)) / RANGE_DB, 0, 0.9999) * 5;
      const [low, high] = RAMP.slice(Math.floor(along));
      channels.set([...low.map((value, channel) => value + (high[channel] - value) * (along % 1)), 255], 4 * level);
    }
  }

  #halve() {
    const [fine, {bands}] = [this.#pyramid[this.#pyramid.length - 1], this];
    const coarse = new Uint8Array(Math.floor(fine.length / bands / 2) * bands);
    for (let column = 0; column < coarse.length; column += bands)
      for (let band = 0, from = 2 * column; band < bands; band++, from++)
        coarse[column + band] = (fine[from] + fine[from + bands] + (band & 1)) >> 1;
    this.#pyramid.push(coarse);
  }

  /** How far up the picture a frequency is, from 0 to 1. @param {number} hz */
  share(hz) {
    return (Math.log2(hz / this.lowestHz) * this.bandsPerOctave + 0.5) / this.bands;
  }

  /** The inverse. @param {number} share */
  frequency(share) {
    return this.lowestHz * 2 ** ((share * this.bands - 0.5) / this.bandsPerOctave);
  }

  /** @param {number} scale @param {number} index */
  #tile(scale, index) {
    const key = `${scale}/${index}`;
    let tile = this.#tiles.get(key);
    if (!tile) {
      const [image, {bands}] = [new ImageData(TILE, this.bands), this];
      const pixels = new Uint32Array(image.data.buffer).fill(this.#colours[0]);
      const levels = this.#pyramid[scale].subarray(index * TILE * bands, (index + 1) * TILE * bands);
      for (let column = 0; column * bands < levels.length; column++)
        for (let band = 0; band < bands; band++)
          pixels[(bands - 1 - band) * TILE + column] = this.#colours[levels[column * bands + band]];
      tile = new OffscreenCanvas(TILE, bands);
      tile.getContext("2d", {alpha: false})?.putImageData(image, 0, 0);
    }
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    if (this.#tiles.size > KEPT_TILES) this.#tiles.delete([...this.#tiles.keys()][0]);
    return tile;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{start: number, span: number}} view in seconds
   * @param {{top: number, width: number, height: number}} box
   */
  draw(context, {start, span}, {top, width, height}) {
    const scale = clamp(Math.floor(Math.log2((span * this.rate) / width)), 0, this.#pyramid.length - 1);
    const seconds = (TILE * 2 ** scale) / this.rate;
    /** @param {number} index */
    const edge = (index) => Math.round(((index * seconds - 0.5 / this.rate - start) / span) * width);
    for (let index = Math.max(Math.floor(start / seconds), 0); edge(index) < width; index++)
      context.drawImage(this.#tile(scale, index), edge(index), top, edge(index + 1) - edge(index), height);
  }
}
