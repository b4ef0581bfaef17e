/**
 * Throws if a game cannot start so. Other people's programs start games, through the npm package.
 * @param {import("../reader/warpbeat-level.js").Level} level
 * @param {"ship" | "keys"} game
 * @param {number} from
 */
export function checkStart(level, game, from) {
  if (typeof level?.cursor !== "function")
    throw new TypeError("a game takes a Level; give the level's file to new Level first");
  if (level.game !== game)
    throw new TypeError(`the level is for the game "${level.game}", and these are the rules of "${game}"`);
  if (!Number.isFinite(from)) throw new TypeError("a game starts from a number of seconds");
}
