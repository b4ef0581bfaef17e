/** starve.js FLOATS prints how a long track fails under a limit on memory, and then a short one's duration. */
import {analyze} from "warpbeat";
import {readChannels} from "./samples.js";

const channels = readChannels(process.argv[2]);
console.log(await analyze({channels, sampleRate: 44100}).catch((error) => error.code));
const short = channels.map((channel) => channel.subarray(0, 44100));
console.log((await analyze({channels: short, sampleRate: 44100})).track.duration);
