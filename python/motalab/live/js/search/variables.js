// Everything that the hero is and holds, as one row of numbers: stats, items and flags, and with
// them the settings and the monsters that events have changed.

export const MAX_VARIABLES = 8192;
/** A value that is no number is stored as a code from here down. */
const FIRST_CODE = -(2 ** 52);
const UNRECORDED = {
  hero: ["loc", "statistics", "steps", "followers", "image", "animate", "name"],
  flags: ["__leaveLoc__", "__disabled__"],
};

/**
 * By number: { id, path, kind, varies, ... }, where `kind` is "stat", "item" or "flag".
 * A flag is a `counter` if many plain fights or stairs change it, and `fleeting` if walking does.
 * `writers` are those fights and stairs.
 */
export const variables = [];
/** Raised whenever something that was taken as constant turns out to vary. */
export const knowledge = { version: 0 };

const otherValues = [{}];
const codesByText = new Map();
const OBJECT_CODE = FIRST_CODE;

export const isCode = (number) => number <= FIRST_CODE && number > FIRST_CODE - 2 ** 24;
export const isTable = (value) => typeof value === "object" && !!value && !Array.isArray(value);

/** What is absent is 0. An explicit 0 is -0, as a flag with a default tells the two apart. */
export function encodeValue(value) {
  if (value == null || typeof value === "function" || Number.isNaN(value)) return 0;
  if (typeof value === "number") return value || -0;
  if (isTable(value)) return OBJECT_CODE;
  const text = typeof value === "object" ? JSON.stringify(value) : `${typeof value} ${value}`;
  if (!codesByText.has(text)) {
    codesByText.set(text, FIRST_CODE - otherValues.length);
    otherValues.push(typeof value === "object" ? JSON.parse(text) : value);
  }
  return codesByText.get(text);
}

function decodeValue(number) {
  if (!isCode(number)) return number + 0;
  const value = otherValues[FIRST_CODE - number];
  return typeof value === "object" ? JSON.parse(JSON.stringify(value)) : value;
}

const rootVariable = (name) => ({ path: [name], children: new Map() });
export const variableRoots = Object.fromEntries(
  ["hero", "values", "monsters"].map((name) => [name, rootVariable(name)]),
);

/** The variable for a key of a table, or null if it is not recorded. */
export function childVariable(parent, key) {
  if (!parent) return null;
  let child = parent.children.get(key);
  if (child !== undefined) return child;
  const path = [...parent.path, key];
  const isLeftOut = path.length < 4 && UNRECORDED[parent.path.at(-1)]?.includes(key);
  if (isLeftOut || path.length > 7 || variables.length === MAX_VARIABLES) {
    child = null;
  } else {
    const isStat = parent === variableRoots.hero && key !== "equipment";
    const kind = isStat ? "stat" : path[1] === "items" && path.length === 4 ? "item" : "flag";
    const traits = { varies: false, counter: false, fleeting: false, decidesDamage: false };
    const evidence = { walks: 0, afterWalk: 0, writers: new Set() };
    child = { id: variables.length, path, key, kind, children: new Map(), ...traits, ...evidence };
    variables.push(child);
  }
  parent.children.set(key, child);
  return child;
}

const statId = (name) => childVariable(variableRoots.hero, name).id;
export const [HP, ATK, DEF, MDEF, HP_MAX, LEVEL, GOLD] = "hp atk def mdef hpmax lv money"
  .split(" ")
  .map(statId);
for (const id of [HP, ATK, DEF, MDEF]) variables[id].varies = true;
export const experienceId = () => statId("exp" in core.status.hero ? "exp" : "experience");

/** The variable that counts an item, whether or not the hero has held it. */
export function itemVariable(id) {
  const pocket = core.material.items[id]?.cls ?? "tools";
  return ["items", pocket, id].reduce(childVariable, variableRoots.hero);
}

export function markVarying(variable) {
  if (!variable.varies) knowledge.version += 1;
  variable.varies = true;
}

const engineTables = () => ({ hero: core.status.hero, values: core.values });

function readTable(table, parent, row) {
  for (const key of Object.keys(table)) {
    const variable = childVariable(parent, key);
    if (!variable) continue;
    const value = table[key];
    row[variable.id] = encodeValue(value);
    if (isTable(value)) readTable(value, variable, row);
  }
}

/** Each kind of monster at the first reading. A variable holds what has been added since. */
let firstMonsters = null;

function readMonsters(row) {
  const { enemys } = core.material;
  firstMonsters ??= new Map(Object.entries(enemys).map(([id, it]) => [id, { ...it }]));
  for (const [id, first] of firstMonsters) {
    const now = enemys[id] ?? first;
    if (now.hp === first.hp && now.atk === first.atk && now.def === first.def) continue;
    for (const name of ["hp", "atk", "def"]) {
      const variable = childVariable(childVariable(variableRoots.monsters, id), name);
      if (variable) row[variable.id] = now[name] - first[name] || 0;
    }
  }
}

const scratchRow = new Float64Array(MAX_VARIABLES);
let firstRow = null;

/** The engine's row. Variables that are met later lie past its end, and are 0 in it. */
export function readVariables() {
  scratchRow.fill(0, 0, variables.length);
  for (const [name, table] of Object.entries(engineTables())) {
    readTable(table, variableRoots[name], scratchRow);
  }
  readMonsters(scratchRow);
  const row = scratchRow.slice(0, variables.length);
  firstRow ??= row;
  for (let id = 0; id < row.length; id++) {
    if (row[id] !== (firstRow[id] ?? 0)) markVarying(variables[id]);
  }
  return row;
}

export function writeVariable({ path, key, kind }, number) {
  const isAbsent = Object.is(number, 0) && kind !== "stat";
  if (path[0] === "monsters") {
    const [first, monster] = [firstMonsters.get(path[1]), core.material.enemys[path[1]] ?? {}];
    if (path.length === 3) monster[key] = number ? first[key] + number : first[key];
    return;
  }
  let table = engineTables()[path[0]];
  for (let depth = 1; depth < path.length - 1; depth++) {
    if (!isTable(table[path[depth]])) {
      if (isAbsent) return;
      table[path[depth]] = {};
    }
    table = table[path[depth]];
  }
  if (isAbsent || (kind === "item" && number <= 0)) delete table[key];
  else table[key] = decodeValue(number);
}

/** Change the engine from the row `from` to the row `to`. */
export function writeVariables(from, to) {
  for (let id = 0; id < variables.length; id++) {
    if (!Object.is(from[id] ?? 0, to[id] ?? 0)) writeVariable(variables[id], to[id] ?? 0);
  }
}

/**
 * A flag that changes while the hero only walks, such as a clock, is left out. Trials give it the
 * value that it had `afterWalk`, as no plan can count on what lasts for a step or two.
 */
export function markFleeting(from, to) {
  for (const variable of changedVariables(from, to)) {
    if (variable.kind !== "flag") continue;
    if ((variable.walks += 1) < 2) continue; // Once may be an event on the way.
    Object.assign(variable, { fleeting: true, afterWalk: to[variable.id] ?? 0 });
    knowledge.version += 1;
  }
}

/** The variables that differ between two rows, but for those that walking changes. */
export const changedVariables = (from, to) =>
  variables.filter(({ id, fleeting }) => !fleeting && (from[id] ?? 0) !== (to[id] ?? 0));
