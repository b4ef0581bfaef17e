/** Prints what the JavaScript reader makes of each level in a file that holds a list of them. */
import {readFileSync} from "node:fs";
import {Level} from "../../examples/browser/warpbeat-level.js";

for (const file of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  try {
    console.log(`outcome: ${new Level(file).loops ? "loops" : "plays once"}`);
  } catch (error) {
    console.log(`outcome: ${error.message}`);
  }
}
