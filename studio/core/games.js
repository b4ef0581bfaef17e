/**
 * How the pages speak of each game.
 * @typedef {{noun: string, builtIn: string, play?: {verb: string, name: string, title: string}}} GameWords `noun` is
 *   what its rules make, and a game with no `play` has no player and nothing to edit by hand
 */

/** @type {Record<string, GameWords>} */
export const GAMES = {
  ship: {
    noun: "spawn",
    builtIn: "hyperspace@2",
    play: {verb: "Fly", name: "Test flight", title: "Fly the level yourself, from the playhead"},
  },
  keys: {
    noun: "note",
    builtIn: "keys@1",
    play: {verb: "Test play", name: "Test play", title: "Play the chart yourself, from the playhead"},
  },
  events: {noun: "cue", builtIn: "events@1"},
};

/** @param {import("../reader/warpbeat-level.js").Level} level */
export const wordsFor = (level) => GAMES[level.game];

/**
 * Each name of a level's cues with its cues, in the order of the alphabet, which no change of a rule disturbs.
 * @param {import("../reader/warpbeat-level.js").Level} level
 */
export function cuesByName(level) {
  /** @type {Map<string, import("../reader/warpbeat-level.js").Cue[]>} */
  const byName = new Map();
  for (const cue of level.cues) {
    if (!byName.has(cue.name)) byName.set(cue.name, []);
    byName.get(cue.name)?.push(cue);
  }
  return [...byName].sort(([a], [b]) => a.localeCompare(b, "en")).map(([name, cues]) => ({name, cues}));
}
