/** Reading and playing a level. None of this needs WebAssembly or a worker. */
export {Level} from "./reader/warpbeat-level.js";
export {JUDGEMENTS} from "./rules/keyscore.js";
export {KeysGame} from "./rules/keysgame.js";
export {ShipGame} from "./rules/shipgame.js";
export {steerTo} from "./rules/steering.js";
export {FULL_STEER, STEP_RATE} from "./rules/world.js";
