/**
 * What can be done to a section.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./edits.js").Span} Span
 */
import {lockOver, rerollOver} from "./edits.js";
import {randomSeed} from "./settings.js";

/** @param {Session} session @param {Span} section */
export const lockSection = (session, {start, end}) => session.edit(() => ({action: "lock", from: start, to: end}));

/** @param {Session} session @param {Span} section */
export const unlockSection = (session, section) =>
  session.edit(() => {
    const lock = lockOver(session, section);
    return lock && {action: "unlock", name: lock.name};
  });

/** @param {Session} session @param {Span} section */
export const rerollSection = (session, {start, end}) =>
  session.edit(() => ({action: "reroll", from: start, to: end, seed: randomSeed()}));

/** Takes back one reroll. @param {Session} session @param {Span} section */
export const restoreSection = (session, section) =>
  session.edit(() => {
    const reroll = rerollOver(session, section);
    return reroll && {action: "restore", name: reroll.name};
  });
