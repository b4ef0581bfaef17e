/** analyze.js FLOATS RATE prints the package's analysis. */
import {analyze} from "warpbeat";
import {readChannels} from "./samples.js";

const [path, rate] = process.argv.slice(2);
console.log(JSON.stringify(await analyze({channels: readChannels(path), sampleRate: Number(rate)})));
