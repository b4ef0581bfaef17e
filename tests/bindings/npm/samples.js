import {readFileSync} from "node:fs";

/** The two channels of a file of interleaved floats. */
export function readChannels(path) {
  const samples = new Float32Array(Uint8Array.from(readFileSync(path)).buffer);
  return [0, 1].map((channel) => new Float32Array(samples.length / 2).map((_, frame) => samples[2 * frame + channel]));
}
