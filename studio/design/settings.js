/**
 * The settings that forms write straight into the recipe.
 *
 * A setting's path starts at a layer, which is the recipe or what it has for one difficulty. Within "rules" and
 * "regions", the next word of a path is an item's name.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("../core/types.js").Recipe} Recipe
 * @typedef {import("../core/types.js").GridChange} GridChange
 */
import {DIFFICULTIES} from "../core/format.js";

const NAMED_LISTS = ["rules", "regions"];

/** @type {(value: unknown) => any[]} */
export const listOf = (value) => [value].flat().filter((item) => item !== undefined && item !== null);

/** @type {(value: unknown) => boolean} */
export const isObject = (value) => value instanceof Object && !Array.isArray(value);

/** Sets a member, and removes it if there is nothing in it. @param {Recipe} owner @param {string} key @param {unknown} value */
export function put(owner, key, value) {
  const empty = value === undefined || value === "" || (value instanceof Object && !Object.keys(value).length);
  if (empty) delete owner[key];
  else owner[key] = value;
}

/** @param {Recipe | undefined} owner @param {string[]} path @returns {any} */
export function readAt(owner, [key, ...rest]) {
  const member = isObject(owner) && owner && Object.hasOwn(owner, key) ? owner[key] : undefined;
  if (!rest.length) return member;
  if (!NAMED_LISTS.includes(key)) return readAt(member, rest);
  const item = listOf(member).find(({name}) => name === rest[0]);
  return rest.length > 1 ? readAt(item, rest.slice(1)) : item;
}

/** Undefined takes it out, with whatever held only it. @param {Recipe} owner @param {string[]} path @param {unknown} value */
export function writeAt(owner, [key, ...rest], value) {
  if (!rest.length) {
    if (value === undefined) delete owner[key];
    else owner[key] = value;
  } else if (NAMED_LISTS.includes(key)) {
    const items = listOf(owner[key]);
    const old = items.find(({name}) => name === rest[0]);
    const item = rest.length > 1 ? (old ?? {name: rest[0]}) : (value ?? {});
    if (rest.length > 1) writeAt(item, rest.slice(1), value);
    const kept = Object.keys(item).length > 1 ? [item] : [];
    put(owner, key, old ? items.flatMap((each) => (each === old ? kept : [each])) : [...items, ...kept]);
  } else {
    const member = isObject(owner[key]) ? owner[key] : {};
    writeAt(member, rest, value);
    put(owner, key, member);
  }
}

/** The path of a setting in one difficulty's layer, whose name may be written in any case. @param {Recipe} recipe @param {string} difficulty @param {string[]} path */
function within(recipe, difficulty, path) {
  const key = Object.keys(recipe.difficulties ?? {}).find((each) => each.toLowerCase() === difficulty);
  return ["difficulties", key ?? difficulty, ...path];
}

/** Takes a path out of the recipe at every difficulty. @param {Recipe} recipe @param {string[]} path */
export function removeEverywhere(recipe, path) {
  writeAt(recipe, path, undefined);
  for (const difficulty of DIFFICULTIES) writeAt(recipe, within(recipe, difficulty, path), undefined);
}

/**
 * One value of the recipe as it applies at the difficulty on view. It is changed in the layer that it comes from.
 * It is worked out from the design and what that inherits, since the preview's own recipe may lag behind.
 */
export class Setting {
  /**
   * @param {{session: Session, preview: import("./previews.js").Preview}} context
   * @param {string[]} path
   * @param {unknown} [usual] what applies if no recipe says
   */
  constructor({session, preview}, path, usual) {
    this.session = session;
    this.preview = preview;
    this.path = path;
    this.usual = usual;
    this.difficulty = session.difficulty;
  }

  /** @param {Recipe} recipe @param {string} difficulty */
  #inLayer(recipe, difficulty = this.difficulty) {
    return readAt(recipe, within(recipe, difficulty, this.path));
  }

  /** What a recipe sets for all difficulties beats what it inherits for one. @param {string} difficulty */
  #overrideAt(difficulty) {
    const {recipe} = this.session.design;
    const own = this.#inLayer(recipe, difficulty);
    const isOwn = own !== undefined || readAt(recipe, this.path) !== undefined;
    return isOwn ? own : this.#inLayer(this.preview.inherited, difficulty);
  }

  /** Whether the difficulty on view has a value of its own. */
  get isOverridden() {
    return this.#overrideAt(this.difficulty) !== undefined;
  }

  /** The other difficulties that have. */
  get overriddenElsewhere() {
    return DIFFICULTIES.filter((each) => each !== this.difficulty && this.#overrideAt(each) !== undefined);
  }

  get inherited() {
    return this.#inLayer(this.preview.inherited) ?? readAt(this.preview.inherited, this.path);
  }

  /** Whether the designer's recipe says anything of it, at any difficulty. */
  get isOwn() {
    const {recipe} = this.session.design;
    return [readAt(recipe, this.path), ...DIFFICULTIES.map((each) => this.#inLayer(recipe, each))].some(
      (value) => value !== undefined,
    );
  }

  /** A null takes away what is inherited. */
  get value() {
    const shared = [this.session.design.recipe, this.preview.inherited].map((recipe) => readAt(recipe, this.path));
    return [this.#overrideAt(this.difficulty), ...shared].find((value) => value !== undefined) ?? this.usual;
  }

  /** @param {unknown} value undefined or "" for what is inherited */
  set = (value) => this.update(() => value, this.path.join("."));

  /**
   * Putting back what is inherited leaves no trace.
   * @param {(value: any) => unknown} alter is given the value as earlier changes have left it
   * @param {string} gesture changes that follow quickly under one name are undone together
   */
  update(alter, gesture = "") {
    return this.session.change(this.writer(alter), gesture);
  }

  /** What `update` does to a design. @param {(value: any) => unknown} alter @returns {(design: {recipe: Recipe}) => void} */
  writer(alter) {
    return ({recipe}) => {
      const {isOverridden, difficulty, path} = this;
      const value = alter(this.value);
      const shared = readAt(this.session.design.recipe, path);
      const below = isOverridden ? this.#inLayer(this.preview.inherited) : (this.inherited ?? this.usual);
      const isInherited = JSON.stringify(value) === JSON.stringify(below) && !(isOverridden && shared !== undefined);
      writeAt(
        recipe,
        isOverridden ? within(recipe, difficulty, path) : path,
        value === "" || isInherited ? undefined : value,
      );
    };
  }

  /** Gives the difficulty on view a value of its own, which starts as the one that applies. */
  override() {
    const {value, difficulty, path} = this;
    return this.session.change(({recipe}) => writeAt(recipe, within(recipe, difficulty, path), value));
  }

  /** Makes the value that applies here apply at all four. */
  share() {
    const {value, path} = this;
    return this.session.change(({recipe}) => {
      removeEverywhere(recipe, path);
      writeAt(recipe, path, value);
    });
  }
}

/** The names in a table or a named list, at the difficulty on view. @param {{session: Session, preview: import("./previews.js").Preview}} context @param {string[]} path */
export function namesAt({session, preview}, path) {
  const holders = [preview.inherited, session.design.recipe].flatMap((recipe) => [
    readAt(recipe, path),
    readAt(recipe, within(recipe, session.difficulty, path)),
  ]);
  const members = holders.flatMap((holder) =>
    isObject(holder) ? Object.entries(holder) : listOf(holder).map((item) => [item.name, item]),
  );
  return [...new Map(/** @type {[string, unknown][]} */ (members))]
    .filter(([, value]) => value !== null)
    .map(([name]) => name);
}

export const randomSeed = () => 2 + Math.floor(Math.random() * 99998);

/** @param {Session} session @param {number} seed */
export const reseed = (session, seed) =>
  session.change((design) => {
    design.seed = seed;
    delete design.recipe.seed;
  });

/** @param {Session} session @param {Recipe} changes @param {string} gesture empty for a step that is undone alone */
export const correctTempo = (session, changes, gesture = "tempo") =>
  session.change(({recipe}) => {
    put(recipe, "tempo", JSON.parse(JSON.stringify({...recipe.tempo, ...changes})));
  }, gesture);

/** With those that the recipe inherits, since its own list replaces them. @param {Session} session @returns {GridChange[]} */
export const gridChangesOf = ({design, preview}) =>
  design.recipe.tempo?.changes ?? preview?.inherited.tempo?.changes ?? [];

/** @param {Session} session @param {(changes: GridChange[]) => GridChange[]} alter */
export const alterGridChanges = (session, alter) =>
  session.change(({recipe}) => {
    const changes = alter(gridChangesOf(session));
    const saysNothing = !changes.length && !session.preview?.inherited.tempo?.changes;
    writeAt(recipe, ["tempo", "changes"], saysNothing ? undefined : changes);
  });

/**
 * A change replaces one of the very same passage. Those with an end come last, so that no other covers them.
 * @param {Session} session @param {GridChange} change
 */
export const addGridChange = (session, change) =>
  alterGridChanges(session, (changes) => {
    const all = [...changes.filter(({from, to}) => from !== change.from || to !== change.to), change];
    const endless = all.filter(({to}) => !to).sort((a, b) => a.from - b.from);
    return [...endless, ...all.filter(({to}) => to)];
  });
