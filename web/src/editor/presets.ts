/** Reads the presets' texts for what the library does not report: their comments and spelling. */
import type { Catalog, NamedValue, Preset, RecipeInfo } from "../engine/protocol.ts";
import { findEntry, outline, writeKey } from "./outline.ts";
import { writeSeed } from "./set-value.ts";

export interface WrittenParam {
  /** `3` and `3.0` are the same to the library, but only the first is meant to stay whole. */
  value: string;
  comment: string;
}

export const allPresets = (catalog: Catalog) => [...catalog.presets, ...catalog.parts];

/** The names in a recipe's `extends`. */
export function basesOf(source: string): string[] {
  const entry = findEntry(outline(source), "extends");
  return entry
    ? Array.from(source.slice(entry.from, entry.to).matchAll(/["']([^"'\n]+)["']/g), (match) => match[1] ?? "")
    : [];
}

/** Each param as it was last written, in a recipe or in the presets that it extends. */
export function writtenParams(source: string, catalog: Catalog): Map<string, WrittenParam> {
  const params = new Map<string, WrittenParam>();
  const unread = new Map(allPresets(catalog).map((preset) => [preset.name, preset.text]));
  const read = (text: string) => {
    for (const name of basesOf(text)) {
      const base = unread.get(name);
      unread.delete(name);
      if (base) read(base);
    }
    for (const { path, from, to, comment } of outline(text).entries) {
      const [table, name] = path;
      if (table !== "params" || name === undefined) continue;
      params.set(name, { value: text.slice(from, to), comment: comment || (params.get(name)?.comment ?? "") });
    }
  };
  read(source);
  return params;
}

/** The presets' params whose effect is easiest to see. */
const leadingParams = ["continents", "land_share", "sea_level", "mountain_height", "extra_warmth", "extra_moisture"];

/** Those first, then the others as written. */
export function inShowingOrder(params: NamedValue[]): NamedValue[] {
  const rank = ({ name }: NamedValue) => [...leadingParams, name].indexOf(name);
  return params.toSorted((a, b) => rank(a) - rank(b));
}

const example = `# To grow heather, delete the
# #s below, or select the lines
# and press Ctrl+/.

# [noise.heath]
# wavelength = 9

# [material.heather]
# weight = "12 * (heath - 0.2)"
# color = "#a468b4"
# pattern = "grass"
`;

/** A short recipe that makes the same map as a preset, and has the things to change first. */
export function starter(preset: Preset, info: RecipeInfo, catalog: Catalog): string {
  const written = writtenParams(preset.text, catalog);
  const params = inShowingOrder(info.params).map(
    ({ name, value }) => `${writeKey(name)} = ${written.get(name)?.value ?? value}\n`,
  );
  return `# The map follows as you type.
# Try the rule at the end.
extends = "${preset.name}"

[world]
seed = ${writeSeed(BigInt(info.seed))}

[params]
${params.join("")}
${example}`;
}
