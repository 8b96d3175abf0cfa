import { findEntry, outline, samePath, writeKey } from "./outline.ts";

export interface TextChange {
  from: number;
  to?: number;
  insert: string;
}

/** The smallest change that gives a key of a top-level table a value, in the style of the text. */
export function setValue(source: string, table: string, key: string, value: string): TextChange {
  const found = outline(source);
  const existing = findEntry(found, table, key);
  if (existing) return { from: existing.from, to: existing.to, insert: value };

  const assignment = `${writeKey(key)} = ${value}`;
  const lineAfter = (position: number, line: string) => {
    const end = source.indexOf("\n", position);
    return { from: end < 0 ? source.length : end, insert: `\n${line}` };
  };
  const header = found.headers.find((each) => samePath(each.path, [table]));
  if (header) return lineAfter(header.to, assignment);

  const inline = findEntry(found, table);
  const sibling = found.entries.find((entry) => entry.path.length > 1 && entry.path[0] === table);
  if (inline && source[inline.from] === "{")
    return { from: inline.from + 1, insert: ` ${assignment}${sibling ? "," : " "}` };
  if (sibling?.table.length === 0) return lineAfter(sibling.to, `${table}.${assignment}`);
  return { from: source.length, insert: `${source.endsWith("\n") ? "" : "\n"}\n[${table}]\n${assignment}\n` };
}

/** TOML's integers end at 2^63 - 1, so recipes write larger seeds as text. */
export const writeSeed = (seed: bigint) => (seed < 2n ** 63n ? String(seed) : `"${seed}"`);
