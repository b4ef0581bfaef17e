/** The lines of a recipe's text: where a mistake is, and where the key is that an error names. */
import {isObject} from "./settings.js";

const TOKENS = /"(?:[^"\\]|\\.)*"|[{}[\],:\n]/g;

/**
 * The line of each member and item, by its path. `names` has the name of each item that has one, and `repeated` is the
 * first key that an object has twice.
 * @param {string} text valid JSON
 */
function linesOf(text) {
  /** @type {Map<string, number>} */
  const lines = new Map();
  /** @type {{path: string, key: string, index: number, list: boolean, keys: Set<string>}[]} */
  const open = [];
  const here = () => {
    const top = open.at(-1);
    return !top ? "" : top.list ? `${top.path}[${top.index}]` : `${top.path}.${top.key}`;
  };
  /** @type {Map<string, string>} */
  const names = new Map();
  /** @type {{key: string, line: number} | undefined} */
  let repeated;
  let [line, last] = [1, ""];
  for (const [token] of text.matchAll(TOKENS)) {
    const top = open.at(-1);
    if (token === "\n") line++;
    else if (token === "{" || token === "[") {
      if (top?.list) lines.set(here(), line);
      open.push({path: here(), key: "", index: 0, list: token === "[", keys: new Set()});
    } else if (token === "}" || token === "]") open.pop();
    else if (top && token === ",") top.index++;
    else if (top && token === ":") {
      top.key = JSON.parse(last);
      if (top.keys.has(top.key)) repeated ??= {key: top.key, line};
      top.keys.add(top.key);
      lines.set(here(), line);
    } else if (top?.key === "name" && last === ":") names.set(top.path, JSON.parse(token));
    if (token !== "\n") last = token;
  }
  return {lines, names, repeated};
}

/** 0 if it cannot be told. @param {string} text valid JSON @param {string} message as "at hard: rules.kicks.on: …" */
export function lineOfError(text, message) {
  const {lines, names} = linesOf(text);
  for (const [path, name] of [...names].sort(([a], [b]) => b.length - a.length))
    for (const [key, value] of [...lines])
      if (key.startsWith(path)) lines.set(path.replace(/\[\d+]$/, () => `.${name}`) + key.slice(path.length), value);
  const [, difficulty, path = ""] = /^(?:at (\w+): )?(?:([^":]+): )?/i.exec(message) ?? [];
  const unknown = /unknown key "([^"]*)"/i.exec(message)?.[1];
  const whole = [path.replace(/^./, (letter) => letter.toLowerCase()), unknown].filter(Boolean).join(".");
  for (let part = whole; part; part = part.slice(0, Math.max(part.lastIndexOf("."), part.lastIndexOf("["), 0))) {
    const line = lines.get(`.difficulties.${difficulty}.${part}`) ?? lines.get(`.${part}`);
    if (line) return line;
  }
  const quoted = /"[^"]+"/.exec(message)?.[0];
  return quoted && text.includes(quoted) ? text.slice(0, text.indexOf(quoted)).split("\n").length : 0;
}

/** Why the text is no recipe, or null. @param {string} text @returns {{line: number, message: string} | null} */
export function syntaxError(text) {
  try {
    if (!isObject(JSON.parse(text))) return {line: 1, message: "A recipe is an object in { }."};
    const {repeated} = linesOf(text);
    return repeated ? {line: repeated.line, message: `"${repeated.key}" is there twice. Take one out.`} : null;
  } catch (error) {
    const message = error instanceof Error ? error.message : "";
    const context = /"(.*)"(?:\.\.\.)? is not valid JSON/s.exec(message.replace(/^Unexpected token '.', /, ""))?.[1];
    const near = context && text.includes(context) ? text.indexOf(context) + Math.min(context.length, 10) : text.length;
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? near);
    const line = Number(/line (\d+)/.exec(message)?.[1] ?? text.slice(0, position).split("\n").length);
    return {line, message: message.replace(/( in JSON at position|, (\.\.\.)?").*/s, "")};
  }
}
