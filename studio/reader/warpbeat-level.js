/**
 * Reads a Warpbeat level and answers a game's questions about it. It imports nothing, and runs in a browser or
 * in Node.js. docs/formats.md defines the file. Times are seconds from the start of the audio. MIT licence.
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
const FEWEST_LANES = 2;
const MOST_LANES = 8;
const NOTE_STAYS_SECONDS = 0.2; // after its end: longer than any window in which it can still be hit
const NOTE_SCORE = 100;
const TOLERANCE = 1e-6; // what rounding may leave between times that should be equal
const SHORTEST_LOOP_SECONDS = 0.1;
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

/** @type {(value: unknown, low: number, high: number) => boolean} */
const isWhole = (value, low, high) => Number.isInteger(value) && Number(value) >= low && Number(value) <= high;

/** Throws if the file lacks what its game needs. @param {LevelFile} file @param {string} game */
function checkParts(file, game) {
  if (!GAMES.includes(game))
    throw new Error(`the level is for the game "${game}", and this reader knows only "ship", "keys" and "events"`);
  if (game === "ship") {
    if (!Array.isArray(file.spawns) || !Array.isArray(file.route) || !file.prototypes || !file.track)
      throw new Error("the level lacks its track, prototypes, spawns or route");
  } else if (game === "keys") {
    if (!Array.isArray(file.spawns) || !file.track) throw new Error("the level lacks its track or spawns");
    if (!isWhole(file.lanes, FEWEST_LANES, MOST_LANES))
      throw new Error(`lanes must be a whole number from ${FEWEST_LANES} to ${MOST_LANES}`);
  } else {
    if (!file.track) throw new Error("the level lacks its track");
    if ((file.spawns ?? []).length !== 0)
      throw new Error("spawns must be empty, since a level of events has only cues");
  }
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
 * @param {number} index
 * @param {number} lanes
 * @returns {Spawn}
 */
function putInLane(note, index, lanes) {
  const {lane = NaN, time, duration = 0} = note;
  if (!isWhole(lane, 0, lanes - 1))
    throw new Error(`spawns[${index}].lane must be a whole number from 0 to ${lanes - 1}`);
  if (!(duration >= 0)) throw new Error(`spawns[${index}].duration must not be negative`);
  const leave = note.leave ?? time + duration + NOTE_STAYS_SECONDS;
  if (!(leave >= time + duration - TOLERANCE)) throw new Error(`spawns[${index}] must not leave before its hold ends`);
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

  /** Throws an Error that says why, if it is not a level that this reader knows. @param {LevelFile} file */
  constructor(file) {
    if (file?.format !== "warpbeat.level") throw new Error("this is not a Warpbeat level");
    if (file.version !== PLAIN_VERSION && file.version !== NEWEST_VERSION)
      throw new Error(`the level has version ${file.version}, and this reader knows up to ${NEWEST_VERSION}`);
    // Version 1 readers ignore `game` and `loop`, so a file of that version may hold anything under them.
    const isPlain = file.version === PLAIN_VERSION;
    /** "ship"; "keys", whose spawns are notes in lanes; or "events", which has cues and no spawns. */
    this.game = isPlain ? "ship" : (file.game ?? "ship");
    checkParts(file, this.game);
    const isShip = this.game === "ship";
    this.file = file;
    /** 0 unless the game is "keys". */
    this.lanes = this.game === "keys" ? Number(file.lanes) : 0;
    /** The y at which an object enters. */
    this.depth = isShip ? file.depth : 1;
    /** A note's is "tap" or "hold". */
    this.prototypes = isShip ? file.prototypes : this.lanes ? notePrototypes(this.lanes) : {};
    this.duration = file.track.duration;
    /** The level goes round and round with its track: see `cursor`. */
    this.loops = !isPlain && file.loop === true;
    if (this.loops && !(this.duration >= SHORTEST_LOOP_SECONDS)) throw new Error("the track is too short to loop");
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
    this.spawns = (file.spawns ?? []).map((given, index) => {
      const spawn = this.lanes ? putInLane(given, index, this.lanes) : given;
      if (!Object.hasOwn(this.prototypes, spawn.prototype) || (spawn.path && !this.#paths.has(spawn.path)))
        throw new Error(`spawns[${index}] names a prototype or path that the level does not have`);
      if (!(spawn.appear < spawn.time) || spawn.appear < file.spawns[index - 1]?.appear)
        throw new Error(`spawns[${index}] is out of order, or appears after its time`);
      return spawn.leave === undefined ? {...spawn, leave: this.#naturalLeave(spawn)} : spawn;
    });
    this.#loopOrder = this.loops ? orderLoop(this.spawns, this.duration) : [];
    this.#lapsInFlight = this.loops ? countLapsInFlight(this.spawns, this.duration) : 0;
  }

  /** @param {Spawn} spawn */
  #naturalLeave(spawn) {
    const path = this.#paths.get(spawn.path ?? "");
    const share = path
      ? path.legs.reduce((sum, leg) => sum + leg.seconds, 0) / path.anchor - 1
      : (BEHIND_THE_SHIP + this.prototypeOf(spawn).radius) / (spawn.from?.[1] ?? this.depth);
    return spawn.time + share * (spawn.time - spawn.appear);
  }

  /** @param {Spawn} spawn */
  prototypeOf(spawn) {
    return this.prototypes[spawn.prototype];
  }

  /** Where an object is, from its `appear` to its `leave`. @param {Spawn} spawn @param {number} time */
  position(spawn, time) {
    const share = (time - spawn.appear) / (spawn.time - spawn.appear);
    const path = this.#paths.get(spawn.path ?? "");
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
