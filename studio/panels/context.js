/**
 * What the editor gives its parts.
 * @typedef {object} Context
 * @property {import("../design/session.js").Session} session
 * @property {import("../design/session.js").Preview} preview
 * @property {import("../media/player.js").Player} player
 * @property {import("../core/api.js").Track} track
 * @property {string[]} recipes the names of the stored ones
 * @property {import("../design/spawns.js").SpawnTools} tools
 * @property {import("../media/viewport.js").Viewport} view
 * @property {(time: number) => void} goTo
 * @property {() => void} toggleLoop
 * @property {(source: string) => void} setClick
 * @property {string} clickOn
 */
export {};
