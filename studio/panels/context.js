/**
 * What the editor gives its parts.
 * @typedef {object} Context
 * @property {import("../design/session.js").Session} session
 * @property {import("../design/colleagues.js").Colleagues} colleagues
 * @property {import("../design/previews.js").Preview} preview
 * @property {import("../media/player.js").Player} player
 * @property {import("../core/types.js").Track} track
 * @property {StoredRecipe[]} recipes
 * @property {import("../design/spawns.js").SpawnTools} tools
 * @property {import("../media/viewport.js").Viewport} view
 * @property {(time: number) => void} goTo
 * @property {() => void} toggleLoop
 * @property {(source: string) => void} setClick
 * @property {string} clickOn
 * @property {(name: string) => void} openTab
 * @property {() => Promise<void>} fly
 * @property {Flown | null} flown the last test flight or test play
 * @typedef {{name: string, version: number}} StoredRecipe with its newest version
 * @typedef {{run: import("../play/flight.js").Run, design: import("../design/design.js").Design}} Flown
 */
export {};
