/**
 * Reads a Warpbeat level and answers a game's questions about it. It imports nothing, and runs in a browser or
 * in Node.js. docs/formats.md defines the file. Times are seconds from the start of the audio. MIT licence.
 * It is one file so that a game can copy it: the reader comes first, and then its checks.
 *
 * @typedef {{x: number, y: number}} Point
 * @typedef {{bar: number, beat: number}} Position `beat` is 1 on a downbeat, and its fraction is the phase
 * @typedef {Record<string, unknown>} Properties
 * @typedef {{role: "pickup" | "hazard" | "enemy" | "decor", radius: number, score?: number, health?: number,
 *   properties?: Properties}} Prototype
 * @typedef {{rule: string, source: string, strength: number, formation?: string, frequency?: number,
 *   note?: number}} Cause
 * @typedef {{id: string, time: number, appear: number, leave: number, x: number, prototype: string, path?: string,
 *   mirror?: boolean, crosses?: boolean, from?: [number, number], parent?: string, duration?: number,
 *   lane?: number, placed?: boolean, properties?: Properties, cause?: Cause}} Spawn only a note has a `lane`
 * @typedef {{name: string, time: number, duration?: number, properties?: Properties}} Cue
 * @typedef {{start: number, end: number, label: string, intensity: number}} Section
 * @typedef {{seconds: number, points: [number, number][], ease?: string, ramp?: number}} Leg
 * @typedef {{format: string, version: number, game?: string, lanes?: number, loop?: boolean,
 *   track: {id: string, title: string, artist?: string, duration: number},
 *   difficulty: string, seed: number, depth: number, ship: {radius: number, max_speed: number, acceleration: number},
 *   prototypes: Record<string, Prototype>, paths?: Record<string, {anchor: number, legs: Leg[]}>, spawns: Spawn[],
 *   route: [number, number][], cues?: Cue[], sections?: Section[],
 *   regions?: {name: string, start: number, end: number}[], tempo?: {bpm: number, meter: number},
 *   warnings?: {message: string, time?: number}[], look?: string,
 *   beats?: (Position & {time: number})[], drums?: Record<string, number[]>,
 *   intensity?: {rate: number, values: number[]},
 *   envelopes?: {rate: number, low: number[], mid: number[], high: number[]}}} LevelFile only a level of the ship
 *   game has `depth`, `ship`, `prototypes` and `route`
 * @typedef {Leg & {start: number, vertices: (Point & {distance: number})[]}} MeasuredLeg
 * @typedef {{spawn?: Spawn, cue?: Cue, lapStart: number}} Due a spawn or a cue, and the time at which its lap starts
 * @typedef {{spawn: Spawn, appear: number, lapsEarly: number}} LoopEntry `appear` is brought within one lap
 */

const PLAIN_VERSION = 1;
const NEWEST_VERSION = 2; // a loop, or another game's level
const GAMES = ["ship", "keys", "events"];
const USUAL_SEED = 1;
const NOTE_STAYS_SECONDS = 0.2; // after its end: longer than any window in which it can still be hit
const NOTE_SCORE = 100;
const TOLERANCE = 1e-6; // what rounding may leave between times that should be equal
const MOST_LAPS_IN_FLIGHT = 1000; // bounds a cursor's work, whatever the level holds
const CHORDS = 32;
const BEHIND_THE_SHIP = 0.5;
const PLAIN_BEATS = [
  {time: 0, bar: 1, beat: 1},
  {time: 0.5, bar: 1, beat: 2},
];

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(a: number, b: number, share: number) => number} */
const mix = (a, b, share) => a + (b - a) * share;
/** @type {(a: Point, b: Point, share: number) => Point} */
const between = (a, b, share) => ({x: mix(a.x, b.x, share), y: mix(a.y, b.y, share)});
/** Math.hypot would differ from the C reader in its last bit. @type {(a: Point, b: Point) => number} */
const distanceBetween = (a, b) => Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
/** @type {(ease: string | undefined, s: number) => number} */
const eased = (ease, s) =>
  ease === "smoothstep" ? s * s * (3 - 2 * s) : ease === "smootherstep" ? s * s * s * (s * (6 * s - 15) + 10) : s;

/**
 * How many items at the start of a sorted list pass the test.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} test
 */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Leg[]} legs @returns {MeasuredLeg[]} */
function measure(legs) {
  let end = 0;
  return legs.map((leg) => {
    const points = leg.points.map(([x, y]) => ({x, y}));
    const vertices = [{...points[0], distance: 0}];
    for (let first = 0; first + 3 < points.length; first += 3) {
      const [a, b, c, d] = points.slice(first, first + 4);
      for (let chord = 1; chord <= CHORDS; chord++) {
        const [t, last] = [chord / CHORDS, vertices[vertices.length - 1]];
        const middle = between(b, c, t);
        const point = between(between(between(a, b, t), middle, t), between(middle, between(c, d, t), t), t);
        vertices.push({...point, distance: last.distance + distanceBetween(last, point)});
      }
    }
    end += leg.seconds;
    return {...leg, start: end - leg.seconds, vertices};
  });
}

/** @param {MeasuredLeg[]} legs @param {number} seconds @returns {Point} */
function pathPoint(legs, seconds) {
  const leg = legs[Math.max(countWhile(legs, (each) => each.start < seconds) - 1, 0)];
  const {vertices} = leg;
  const share = eased(leg.ease, clamp((seconds - leg.start) / leg.seconds, 0, 1));
  const along = (share + (leg.ramp ?? 0) * share * (share - 1)) * vertices[vertices.length - 1].distance;
  const next = countWhile(vertices, (vertex) => vertex.distance < along);
  if (next === 0 || next === vertices.length) return vertices[Math.max(next - 1, 0)];
  const [a, b] = [vertices[next - 1], vertices[next]];
  return between(a, b, (along - a.distance) / (b.distance - a.distance));
}

/**
 * The order in which a loop's spawns appear as it goes round. One that enters before the seam comes last.
 * @param {Spawn[]} spawns
 * @param {number} duration
 * @returns {LoopEntry[]}
 */
function orderLoop(spawns, duration) {
  const entries = spawns.map((spawn) => {
    const laps = Math.floor(spawn.appear / duration);
    return {spawn, appear: spawn.appear - laps * duration, lapsEarly: -laps};
  });
  return entries.sort((a, b) => a.appear - b.appear);
}

/** The most laps that one spawn lasts. @param {Spawn[]} spawns @param {number} duration */
function countLapsInFlight(spawns, duration) {
  const longest = spawns.reduce((most, spawn) => Math.max(most, spawn.leave - spawn.appear), 0);
  return Math.min(Math.ceil(longest / duration), MOST_LAPS_IN_FLIGHT);
}

/** @param {number} lanes @returns {Record<string, Prototype>} */
function notePrototypes(lanes) {
  /** @type {Prototype} */
  const note = {role: "pickup", radius: 0.5 / lanes, score: NOTE_SCORE, health: 1};
  return {tap: note, hold: {...note}};
}

/**
 * A file gives a note's lane. The rest follows from that, so that `cursor` and `position` work as in any level.
 * @param {Spawn} note
 * @param {number} lanes
 * @returns {Spawn}
 */
function putInLane(note, lanes) {
  const {lane = 0, time, duration = 0, leave = time + duration + NOTE_STAYS_SECONDS} = note;
  const placed = {...note, x: (lane + 0.5) / lanes, prototype: duration > 0 ? "hold" : "tap", leave};
  // A note falls straight down its lane, whatever else the file says.
  delete placed.path;
  delete placed.from;
  return placed;
}

export class Level {
  #loopOrder;
  #lapsInFlight;
  #paths;
  #beats;
  #meter;

  /**
   * Reads a level's file. It refuses all that the constructor does, and the faults that JSON.parse would hide.
   * @param {string | ArrayBuffer | Uint8Array} json
   */
  static parse(json) {
    if (Object.hasOwn(Object(json), "format")) throw new Error("this is an object already, which new Level takes");
    const text =
      typeof json === "string" ? json.replace(/^\uFEFF/, "") : new TextDecoder("utf-8", {fatal: true}).decode(json);
    const file = JSON.parse(text);
    checkText(text);
    return new Level(file);
  }

  /** Throws an Error that says where and why, if it is not a sound level that this reader knows. @param {LevelFile} given */
  constructor(given) {
    const file = checkedLevel(given);
    // Version 1 readers ignore `game` and `loop`, so a file of that version may hold anything under them.
    const isPlain = file.version === PLAIN_VERSION;
    /** "ship"; "keys", whose spawns are notes in lanes; or "events", which has cues and no spawns. */
    this.game = isPlain ? "ship" : (file.game ?? "ship");
    const isShip = this.game === "ship";
    this.file = file;
    this.seed = file.seed ?? USUAL_SEED;
    /** 0 unless the game is "keys". */
    this.lanes = this.game === "keys" ? Number(file.lanes) : 0;
    /** The y at which an object enters. */
    this.depth = isShip ? file.depth : 1;
    /** A note's is "tap" or "hold". */
    this.prototypes = isShip ? (file.prototypes ?? {}) : this.lanes ? notePrototypes(this.lanes) : {};
    this.duration = file.track.duration;
    /** The level goes round and round with its track: see `cursor`. */
    this.loops = !isPlain && file.loop === true;
    this.cues = file.cues ?? [];
    this.sections = file.sections ?? [];
    this.hasPulse = (file.beats?.length ?? 0) >= 2;
    this.#beats = (this.hasPulse && file.beats) || PLAIN_BEATS;
    this.#meter = (this.hasPulse && file.tempo?.meter) || 4;
    const paths = isShip ? (file.paths ?? {}) : {};
    this.#paths = new Map(
      Object.entries(paths).map(([name, path]) => [name, {anchor: path.anchor, legs: measure(path.legs)}]),
    );
    /** In order of `appear`. */
    this.spawns = (file.spawns ?? []).map((spawn) => {
      if (this.lanes) return putInLane(spawn, this.lanes);
      return spawn.leave === undefined ? {...spawn, leave: this.#naturalLeave(spawn)} : spawn;
    });
    this.#loopOrder = this.loops ? orderLoop(this.spawns, this.duration) : [];
    this.#lapsInFlight = this.loops ? countLapsInFlight(this.spawns, this.duration) : 0;
  }

  /** @param {Spawn} spawn */
  #pathOf(spawn) {
    return spawn.path === undefined ? undefined : this.#paths.get(spawn.path);
  }

  /** @param {Spawn} spawn */
  #naturalLeave(spawn) {
    const path = this.#pathOf(spawn);
    const share = path
      ? path.legs.reduce((sum, leg) => sum + leg.seconds, 0) / path.anchor - 1
      : (BEHIND_THE_SHIP + this.prototypeOf(spawn).radius) / (spawn.from?.[1] ?? this.depth);
    return Math.min(spawn.time + share * (spawn.time - spawn.appear), LATEST);
  }

  /** @param {Spawn} spawn */
  prototypeOf(spawn) {
    return this.prototypes[spawn.prototype];
  }

  /** Where an object is, from its `appear` to its `leave`. @param {Spawn} spawn @param {number} time */
  position(spawn, time) {
    const share = (time - spawn.appear) / (spawn.time - spawn.appear);
    const path = this.#pathOf(spawn);
    const [x, y] = spawn.from ?? [spawn.x, this.depth];
    if (!path) return between({x, y}, {x: spawn.x, y: 0}, share);
    const point = pathPoint(path.legs, share * path.anchor);
    return {x: spawn.x + (spawn.mirror ? -point.x : point.x), y: point.y};
  }

  /**
   * The x of a ship that flies the proven route, in any lap of a loop. It is the middle in another game's level.
   * @param {number} clock
   */
  route(clock) {
    const route = this.game === "ship" ? this.file.route : [];
    const time = clock - this.#lapAt(clock) * this.duration;
    const next = countWhile(route, (point) => point[0] < time);
    if (next === 0 || next === route.length) return route[Math.max(next - 1, 0)]?.[1] ?? 0.5;
    const [a, b] = [route[next - 1], route[next]];
    return mix(a[1], b[1], eased("smoothstep", (time - a[0]) / (b[0] - a[0])));
  }

  /** Beats since the first. The grid carries on past both ends, and is 120 BPM with no pulse. @param {number} time */
  beats(time) {
    const beats = this.#beats;
    const left = clamp(countWhile(beats, (beat) => beat.time < time) - 1, 0, beats.length - 2);
    return left + (time - beats[left].time) / (beats[left + 1].time - beats[left].time);
  }

  /** The inverse of `beats`. @param {number} count */
  beatSeconds(count) {
    const left = clamp(Math.floor(count), 0, this.#beats.length - 2);
    return mix(this.#beats[left].time, this.#beats[left + 1].time, count - left);
  }

  /** @param {number} time @returns {Position} */
  barBeat(time) {
    const [count, meter] = [this.beats(time), this.#meter];
    const index = clamp(Math.floor(count), 0, this.#beats.length - 1);
    const {bar, beat} = this.#beats[index];
    const length = Math.max(beat, meter);
    let into = beat - 1 + count - index;
    if (into >= 0 && into < length) return {bar, beat: into + 1};
    if (into >= length) into -= length - meter;
    const bars = Math.floor(into / meter);
    return {bar: bar + bars, beat: into - bars * meter + 1};
  }

  /** The inverse of `barBeat`. @param {Position} position */
  seconds({bar, beat}) {
    const earlier = countWhile(this.#beats, (each) => each.bar < bar);
    const index = Math.min(earlier, this.#beats.length - 1);
    const known = this.#beats[index];
    const overrun = bar > known.bar ? Math.max(known.beat - this.#meter, 0) : 0;
    return this.beatSeconds(index - known.beat + overrun + (bar - known.bar) * this.#meter + beat);
  }

  /** The first or last one outside the track. @param {number} time @returns {Section | undefined} */
  sectionAt(time) {
    return this.sections[Math.max(countWhile(this.sections, (section) => section.start <= time) - 1, 0)];
  }

  /** From 0 to 1. @param {"low" | "mid" | "high" | "intensity"} name @param {number} time */
  envelope(name, time) {
    const {intensity, envelopes} = this.file;
    const [rate, values] =
      name === "intensity" ? [intensity?.rate, intensity?.values] : [envelopes?.rate, envelopes?.[name]];
    if (!rate || !values?.length) return 0;
    const index = clamp(time * rate, 0, values.length - 1);
    return mix(values[Math.floor(index)], values[Math.ceil(index)], index % 1);
  }

  /** Infinite before the first. @param {"kick" | "snare" | "hat"} drum @param {number} time */
  sinceHit(drum, time) {
    const hits = this.file.drums?.[drum] ?? [];
    return time - (hits[countWhile(hits, (hit) => hit <= time) - 1] ?? -Infinity);
  }

  /** The first lap is 0, and a level that does not loop has no other. @param {number} time */
  #lapAt(time) {
    return this.loops ? Math.floor(time / this.duration) : 0;
  }

  /**
   * In a loop the count runs on from lap to lap. It starts from the earliest lap in which a spawn could have
   * appeared and still be in flight in `firstLap`.
   * @param {number} number
   * @param {number} firstLap
   * @returns {Due}
   */
  #spawnNumber(number, firstLap) {
    const count = this.spawns.length;
    if (!this.loops || count === 0) return {spawn: this.spawns[number], lapStart: 0};
    const {spawn, lapsEarly} = this.#loopOrder[number % count];
    const lap = firstLap - this.#lapsInFlight + Math.floor(number / count) + lapsEarly;
    return {spawn, lapStart: lap * this.duration};
  }

  /** @param {number} number @param {number} firstLap @returns {Due} */
  #cueNumber(number, firstLap) {
    const count = this.cues.length;
    if (!this.loops || count === 0) return {cue: this.cues[number], lapStart: 0};
    const lap = firstLap + Math.floor(number / count);
    return {cue: this.cues[number % count], lapStart: lap * this.duration};
  }

  /**
   * A cursor for playing from `start`. Call it every frame with the audio's time: it gives each spawn and cue once,
   * beginning with the objects already in flight. Make a new one, and clear your objects, after a seek.
   *
   * In a level that loops, let your clock run on past the duration, and it gives each once in every lap. Keep
   * `lapStart` with the object, and take it off your clock for `position` and for `leave`. It is 0 in any other level.
   * @param {number} start
   * @returns {(time: number) => Due[]}
   */
  cursor(start) {
    const firstLap = this.#lapAt(start);
    const mostSkipped = this.spawns.length * (this.#lapsInFlight + 1);
    let spawnsPassed = 0;
    let cuesPassed = countWhile(this.cues, (cue) => cue.time < start - firstLap * this.duration);

    /** Passes over those that had left before `start`. None has that appears after the first lap. */
    const nextSpawn = () => {
      let next = this.#spawnNumber(spawnsPassed, firstLap);
      while (next.spawn && spawnsPassed < mostSkipped && next.lapStart + next.spawn.leave < start) {
        spawnsPassed++;
        next = this.#spawnNumber(spawnsPassed, firstLap);
      }
      return next;
    };

    return (time) => {
      const due = [];
      for (;;) {
        const spawnDue = nextSpawn();
        const cueDue = this.#cueNumber(cuesPassed, firstLap);
        const spawnTime = spawnDue.spawn ? spawnDue.lapStart + spawnDue.spawn.appear : Infinity;
        const cueTime = cueDue.cue ? cueDue.lapStart + cueDue.cue.time : Infinity;
        if (spawnDue.spawn && spawnTime <= time && spawnTime <= cueTime) {
          due.push(spawnDue);
          spawnsPassed++;
        } else if (cueDue.cue && cueTime <= time) {
          due.push(cueDue);
          cuesPassed++;
        } else {
          return due;
        }
      }
    };
  }
}

// The checks. They are those of the C reader, with its bounds, which keep every sum finite.

const LATEST = 1e6; // any time, in seconds
const FARTHEST = 1000; // any coordinate
const SHORTEST_LOOP_SECONDS = 0.1;
const SHORTEST_FLIGHT_SECONDS = 5e-4;
const SHORTEST_LEG_SECONDS = 1e-3;
const LEAST_BEAT_SECONDS = 1e-5;
const LEAST_WAYPOINT_SECONDS = 1e-6;
const NEAREST_START = 1e-3;
const SMALLEST_RADIUS = 1e-3;
const SLOWEST_SHIP = 0.01;
const MOST_SPAWNS = 200_000;
const MOST_RECORDS = 2_000_000;
const MOST_NAMED = 4096;
const MOST_LEGS = 64;
const MOST_LEG_POINTS = 3 * 64 + 1;
const DEEPEST_JSON = 2048;
const ROLES = ["pickup", "hazard", "enemy", "decor"];
const EASES = ["linear", "smoothstep", "smootherstep"];

/** A key with its colon, a string, a bracket, or a number or a word. */
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|[\w.+-]+/g;

/** @param {string} token */
function isTooLarge(token) {
  if (/^-?\d{19,}$/.test(token)) return BigInt.asIntN(64, BigInt(token)) !== BigInt(token);
  return Math.abs(Number(token)) === Infinity;
}

/** @param {string} text which JSON.parse has taken */
function checkText(text) {
  /** The keys so far, of each object or list that is open. @type {Set<string>[]} */
  const open = [];
  for (const {0: token, 1: quoted, 2: colon, index} of text.matchAll(JSON_TOKEN)) {
    /** @param {string} fault */
    const fail = (fault) => {
      throw new Error(`line ${text.slice(0, index).split("\n").length}: not valid JSON: ${fault}`);
    };
    if (token === "}" || token === "]") open.pop();
    else if (open.length === DEEPEST_JSON) fail("it is nested too deeply");
    else if (token === "{" || token === "[") open.push(new Set());
    else if (!quoted && isTooLarge(token)) fail("a number is too large");
    if (!quoted) continue;

    const string = JSON.parse(quoted);
    if (/\0|\p{Surrogate}/u.test(string)) fail("a text holds a NUL, or half of a character");
    if (!colon) continue;
    const keys = open[open.length - 1];
    if (keys.has(string)) fail(`the key ${quoted} is there twice`);
    keys.add(string);
  }
}

/** A value in a level's file, and the way to it. A value that is absent is undefined. */
class Place {
  /**
   * @param {any} value
   * @param {[(string | number)[], unknown][]} mends where the file says something in an unusual way, and the usual one
   * @param {Place} [parent]
   * @param {string | number} [key]
   */
  constructor(value, mends, parent, key = "") {
    this.value = value;
    this.mends = mends;
    this.parent = parent;
    this.key = key;
  }

  /** @returns {(string | number)[]} */
  get keys() {
    return this.parent ? [...this.parent.keys, this.key] : [];
  }

  get isGiven() {
    return this.value !== undefined;
  }

  /** @param {string} fault @returns {never} */
  fail(fault) {
    const steps = this.keys.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key));
    throw new Error(steps.length ? `${steps.join("")}: ${fault}` : fault);
  }

  /** An absent object is empty. @returns {Record<string, unknown>} */
  object() {
    const {value = {}} = this;
    if (typeof value !== "object" || value === null || Array.isArray(value)) this.fail("must be an object in { }");
    return value;
  }

  /** A member that is null counts as absent. @param {string} key */
  optional(key) {
    const value = this.object()[key];
    const member = new Place(value ?? undefined, this.mends, this, key);
    if (value === null) this.mends.push([member.keys, undefined]);
    return member;
  }

  /** @param {string} key */
  required(key) {
    return this.optional(key).given();
  }

  given() {
    return this.isGiven ? this : this.fail("is missing");
  }

  /** @param {number} index */
  item(index) {
    return new Place(Array.isArray(this.value) ? this.value[index] : undefined, this.mends, this, index).given();
  }

  /** An absent list is empty. @param {number} most */
  items(most) {
    const {value = []} = this;
    if (!Array.isArray(value)) this.fail("must be a list in [ ]");
    if (value.length > most) this.fail(`has more than the limit of ${most} items`);
    return Array.from(value, (_, index) => this.item(index));
  }

  entries() {
    const names = Object.keys(this.object());
    if (names.length > MOST_NAMED) this.fail(`must have at most ${MOST_NAMED} entries`);
    return names.map((name) => this.optional(name));
  }

  /** @param {number} low @param {number} high @returns {number} */
  number(low, high, fallback = 0) {
    const {value} = this;
    if (!this.isGiven) return fallback;
    const isSound = typeof value === "number" && value >= low && value <= high;
    return isSound ? value : this.fail(`must be a number from ${low} to ${high}`);
  }

  /** @param {number} low @param {number} high @returns {number} */
  whole(low, high) {
    const {value = low} = this;
    const isSound = Number.isInteger(value) && value >= low && value <= high;
    return isSound ? value : this.fail(`must be a whole number from ${low} to ${high}`);
  }

  time() {
    return this.number(-LATEST, LATEST);
  }

  /** @returns {Point} */
  point() {
    if (!Array.isArray(this.value) || this.value.length !== 2) this.fail("must be a point, as [x, y]");
    return {x: this.item(0).number(-FARTHEST, FARTHEST), y: this.item(1).number(-FARTHEST, FARTHEST)};
  }

  text() {
    const {value = ""} = this;
    return typeof value === "string" ? value : this.fail("must be text in quotes");
  }

  flag() {
    const {value = false} = this;
    return typeof value === "boolean" ? value : this.fail("must be true or false");
  }

  /** In any case of letters. The first word is the default. @param {string[]} words */
  choice(words) {
    const {value = words[0]} = this;
    const word = words.find((each) => typeof value === "string" && new RegExp(`^${each}$`, "i").test(value));
    if (!word) this.fail(`must be "${words.slice(0, -1).join('", "')}" or "${words.at(-1)}"`);
    if (word !== value) this.mends.push([this.keys, word]);
    return word;
  }

  /** @param {{has(name: string): boolean}} names */
  oneOf(names) {
    if (this.isGiven && !names.has(this.text())) this.fail(`the level has nothing called "${this.value}"`);
  }
}

/** Checks a list in order of time. @param {Place} list @param {(record: Place) => number} check gives its time */
function checkRecords(list, check, leastGap = 0) {
  let previous = -Infinity;
  for (const record of list.items(MOST_RECORDS)) {
    const time = check(record);
    if (time - previous < leastGap) record.fail("must be later than the one before it");
    previous = time;
  }
}

/** Returns the level's game. @param {Place} root */
function checkHeader(root) {
  if (root.optional("format").text() !== "warpbeat.level") root.fail("this is not a Warpbeat level");
  const version = root.required("version").whole(1, 1e9);
  if (version > NEWEST_VERSION)
    root.fail(`the level has version ${version}, and this reader knows up to ${NEWEST_VERSION}`);

  const track = root.optional("track");
  for (const key of ["id", "title"]) track.optional(key).text();
  const duration = track.required("duration").number(0, LATEST);
  const game = version === PLAIN_VERSION ? "ship" : root.optional("game").choice(GAMES);
  const loops = version !== PLAIN_VERSION && root.optional("loop").flag();
  if (loops && duration < SHORTEST_LOOP_SECONDS) track.fail("is too short to loop");
  track.optional("artist").text();
  const loop = track.optional("loop_points");
  if (loop.isGiven) {
    const start = loop.required("start").number(0, LATEST);
    loop.required("end").number(start, LATEST);
  }
  root.optional("difficulty").text();
  root.optional("seed").whole(0, 2 ** 53);
  return game;
}

/** @param {Place} ship */
function checkShip(ship) {
  const radius = ship.optional("radius").number(SMALLEST_RADIUS, 0.5);
  const speed = ship.optional("max_speed").number(SLOWEST_SHIP, 100);
  const acceleration = ship.optional("acceleration").number(SLOWEST_SHIP, 1e4);
  if (!radius || !speed || !acceleration) ship.fail("must give the radius, max_speed and acceleration");
}

/** @param {Place} prototype */
function checkPrototype(prototype) {
  prototype.optional("properties").object();
  prototype.required("role").choice(ROLES);
  prototype.required("radius").number(SMALLEST_RADIUS, 2);
  prototype.optional("score").whole(0, 1e6);
  prototype.optional("health").whole(1, 1e4);
}

/** @param {Place} path */
function checkPath(path) {
  const legs = path.optional("legs").items(MOST_LEGS);
  if (legs.length === 0) path.optional("legs").fail("must have a leg");
  let seconds = 0;
  /** @type {Point | undefined} */
  let end;
  for (const leg of legs) {
    seconds += leg.required("seconds").number(SHORTEST_LEG_SECONDS, LATEST);
    leg.optional("ease").choice(EASES);
    leg.optional("ramp").number(-1, 1);
    const list = leg.optional("points");
    const items = list.items(MOST_LEG_POINTS);
    if (items.length % 3 !== 1) list.fail("must be a start, then two handles and an end for each curve");
    const points = items.map((item) => item.point());
    if (end && distanceBetween(points[0], end) > TOLERANCE) list.fail("must start where the leg before it ends");
    end = points.at(-1);
  }
  path.required("anchor").number(SHORTEST_LEG_SECONDS, seconds + TOLERANCE);
}

/**
 * Checks what the spawns of every game have, and returns their ids.
 * @param {Place[]} spawns
 * @param {(spawn: Place, time: number, duration: number) => void} checkRest
 */
function checkSpawns(spawns, checkRest) {
  /** @type {Set<string>} */
  const ids = new Set();
  let lastAppear = -Infinity;
  for (const spawn of spawns) {
    const id = spawn.required("id").text();
    if (ids.has(id)) spawn.fail(`"${id}" is used twice`);
    ids.add(id);
    const appear = spawn.required("appear").time();
    const time = spawn.required("time").time();
    if (time - appear < SHORTEST_FLIGHT_SECONDS) spawn.fail("must appear before its time");
    if (appear < lastAppear) spawn.fail('is out of order; spawns are sorted by "appear"');
    lastAppear = appear;
    const duration = spawn.optional("duration").number(0, LATEST);
    spawn.optional("properties").object();
    const cause = spawn.optional("cause");
    for (const key of ["rule", "source"]) cause.optional(key).text();
    cause.optional("strength").number(0, 1);
    checkRest(spawn, time, duration);
  }
  return ids;
}

/** @param {Place} table @param {(entry: Place) => void} check */
function checkNamed(table, check) {
  const entries = table.entries();
  entries.forEach(check);
  return new Set(entries.map(({key}) => key));
}

/** @param {Place} root */
function checkShipGame(root) {
  root.required("depth").number(0.1, FARTHEST);
  checkShip(root.optional("ship"));
  const prototypes = checkNamed(root.optional("prototypes"), checkPrototype);
  const paths = checkNamed(root.optional("paths"), checkPath);
  const spawns = root.required("spawns").items(MOST_SPAWNS);
  const ids = checkSpawns(spawns, (spawn, time) => {
    spawn.required("x").number(-FARTHEST, FARTHEST);
    for (const key of ["mirror", "crosses"]) spawn.optional(key).flag();
    const from = spawn.optional("from");
    if (from.isGiven && from.point().y < NEAREST_START) from.fail("must be in front of the ship");
    const prototype = spawn.optional("prototype");
    prototype.oneOf(prototypes);
    spawn.optional("path").oneOf(paths);
    if (!prototype.isGiven) spawn.fail('must name its "prototype"');
    spawn.optional("leave").number(time, LATEST);
  });
  for (const spawn of spawns) spawn.optional("parent").oneOf(ids);

  /** @param {Place} waypoint */
  const checkWaypoint = (waypoint) => {
    const time = waypoint.item(0).time();
    waypoint.item(1).number(-FARTHEST, FARTHEST);
    return time;
  };
  checkRecords(root.required("route"), checkWaypoint, LEAST_WAYPOINT_SECONDS);
}

/** @param {Place} root */
function checkKeysGame(root) {
  const lanes = root.required("lanes").whole(2, 8);
  checkSpawns(root.required("spawns").items(MOST_SPAWNS), (note, time, duration) => {
    note.required("lane").whole(0, lanes - 1);
    const leave = note.optional("leave").number(time, LATEST, Infinity);
    if (leave < time + duration - TOLERANCE) note.fail("must not leave before its hold ends");
  });
}

/** @param {Place} root */
function checkMarks(root) {
  checkRecords(root.optional("cues"), (cue) => {
    cue.required("name").text();
    cue.optional("duration").number(0, LATEST);
    cue.optional("properties").object();
    return cue.required("time").time();
  });
  checkRecords(root.optional("regions"), (region) => {
    region.required("name").text();
    region.required("end").time();
    return region.required("start").time();
  });
  for (const warning of root.optional("warnings").items(MOST_RECORDS)) {
    warning.required("message").text();
    warning.optional("time").number(0, LATEST);
  }
}

/** @param {Place} owner @param {string[]} keys */
function checkEnvelopes(owner, keys) {
  if (owner.isGiven) owner.required("rate").number(1e-3, 1e4);
  for (const key of keys) for (const share of owner.optional(key).items(MOST_RECORDS)) share.number(0, 1);
}

/** @param {Place} root */
function checkMusic(root) {
  const tempo = root.optional("tempo");
  tempo.optional("bpm").number(0, 1e4);
  tempo.optional("compound").flag();
  tempo.optional("meter").whole(1, 64);
  let bar = 0;
  /** @param {Place} beat */
  const checkBeat = (beat) => {
    bar = beat.required("bar").whole(bar, MOST_RECORDS);
    beat.required("beat").whole(1, MOST_RECORDS);
    return beat.required("time").time();
  };
  checkRecords(root.optional("beats"), checkBeat, LEAST_BEAT_SECONDS);
  checkRecords(root.optional("sections"), (section) => {
    section.required("label").text();
    section.required("intensity").number(0, 1);
    section.required("end").time();
    return section.required("start").time();
  });
  for (const drum of ["kick", "snare", "hat"]) checkRecords(root.optional("drums").optional(drum), (hit) => hit.time());
  checkEnvelopes(root.optional("envelopes"), ["low", "mid", "high"]);
  checkEnvelopes(root.optional("intensity"), ["values"]);
}

/**
 * Returns the file itself, or a copy if it has nulls to drop or names to put in lower case.
 * @param {LevelFile} file
 * @returns {LevelFile}
 */
function checkedLevel(file) {
  const root = new Place(file, []);
  if (typeof file === "string") root.fail("this is text, which Level.parse reads");
  const game = checkHeader(root);
  if (game === "ship") checkShipGame(root);
  else if (game === "keys") checkKeysGame(root);
  else if (root.optional("spawns").items(MOST_SPAWNS).length > 0)
    root.optional("spawns").fail("must be empty, since a level of events has only cues");
  checkMarks(root);
  checkMusic(root);
  if (root.mends.length === 0) return file;

  const copy = structuredClone(root.value);
  for (const [keys, value] of root.mends) {
    const owner = keys.slice(0, -1).reduce((outer, key) => outer[key], copy);
    const key = keys[keys.length - 1];
    if (value === undefined) delete owner[key];
    else owner[key] = value;
  }
  return copy;
}
