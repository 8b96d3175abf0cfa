/** What the page and its workers say to each other. `binding/to_json.cpp` writes most of it. */

/** A position on the map, where neighbouring cells are 1 apart; or one on the screen. */
export interface Point {
  x: number;
  y: number;
}

/** A column and a row. */
export type Cell = Point;

export interface Size {
  width: number;
  height: number;
}

/** A rectangle of cells. */
export type Region = Cell & Size;

export type Color = [number, number, number];

export interface NamedValue {
  name: string;
  value: number;
}

/** Something that the user did. It applies as the step from `tick` begins. */
export type WorldEvent =
  | { verb: "add" | "pulse"; tick: number; id: string; kind: string; route: Cell[] }
  | { verb: "remove"; tick: number; id: string };

/** All that decides a world. The seed is in the recipe's text. */
export interface WorldSpec {
  readonly text: string;
  /** In the order of their ticks. */
  readonly events: readonly WorldEvent[];
  readonly tick: number;
}

export interface Preset {
  name: string;
  summary: string;
  text: string;
}

export interface Schema {
  description?: string;
  default?: unknown;
  enum?: unknown[];
  type?: string | string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  allOf?: { $ref?: string }[];
}

export interface Catalog {
  presets: Preset[];
  parts: Preset[];
  schema: Schema;
  functions: { name: string; parameters: string }[];
}

export interface Grid {
  shape: string;
  /** Null for an infinite world. */
  size: Size | null;
  wrapsX: boolean;
  wrapsY: boolean;
  /** The distance between columns, and between rows. */
  spacing: Point;
}

export interface RecipeInfo {
  seed: string;
  grid: Grid;
  params: NamedValue[];
  /** Noises, fields and influence layers. */
  values: string[];
  sources: { name: string; owned: boolean }[];
  classes: { name: string; members: string[] }[];
  /** The names in some of the recipe's sections, such as `biome`. */
  sections: Record<string, string[]>;
}

export interface WorldState {
  hash: string;
  sources: { id: string; kind: string; at: Point }[];
}

export interface WorldInfo extends WorldState {
  recipe: RecipeInfo;
  /** Why the recipe refused some of the events. */
  skipped: string[];
}

export interface Choice {
  /** "biome", or the name of a class. */
  of: string;
  name: string;
  color: Color;
  /** It differs from `name` while a new choice settles. */
  winner: string;
  /** The winner's rule; empty for the fallback. */
  when: string;
  lost: { name: string; color: Color; failed: { formula: string; values: string }[] }[];
}

export interface Explanation {
  cell: Cell;
  outline: Point[];
  biome: Choice;
  classes: Choice[];
  height: number;
  values: NamedValue[];
  variables: NamedValue[];
  materials: NamedValue[];
  edges: string[];
  sources: { id: string; kind: string; layer: string; amount: number }[];
}

export interface Legend {
  keys: { name: string; color: Color }[];
  ramp: Color[];
  low: number;
  high: number;
}

export interface PictureOptions {
  region: Region;
  /** Empty for the terrain. */
  layer: string;
  /** Pixels for each cell; 0 for those of a PNG file. */
  scale: number;
  /** Whether the names of sources and the legend are in the pixels. */
  text: boolean;
}

/** Some rows of a picture. */
export interface Band {
  /** Of the whole picture. */
  size: Size;
  /** Where its top left corner lies on the map. */
  corner: Point;
  top: number;
  legend: Legend | null;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A line or column of 0 is unknown. */
export interface Problem {
  message: string;
  file?: string;
  line?: number;
  column?: number;
}

/** The name that errors give to the text in the editor. */
export const recipeFile = "recipe.toml";

export class EngineError extends Error {
  /** After a `fatal` one, the worker is of no more use. */
  constructor(
    readonly problem: Problem,
    readonly fatal = false,
  ) {
    super(problem.message);
  }
}

/** Each call that needs a world says which, so that any worker can answer it, even a new one. */
export interface Calls {
  catalog: (request: object) => Catalog;
  check: (request: { text: string }) => RecipeInfo;
  load: (request: { world: WorldSpec }) => WorldInfo;
  /** No cells if a point is off the map, or no river is near. */
  locate: (request: { world: WorldSpec; points: Point[]; acrossRiver: boolean }) => Cell[];
  explain: (request: { world: WorldSpec; cell: Cell }) => Explanation;
  /** A picture keeps its textures while its `slot` is drawn with the same options. */
  draw: (request: { world: WorldSpec; slot: string; options: PictureOptions; band: number; bands: number }) => Band;
  save: (request: { world: WorldSpec }) => { bytes: Uint8Array<ArrayBuffer> };
}

export type ToWorker = { module: WebAssembly.Module } | { call: keyof Calls; request: { world?: WorldSpec } };

/** A worker answers its calls in order. */
export type FromWorker = { value: unknown } | { problem: Problem; fatal: boolean };
