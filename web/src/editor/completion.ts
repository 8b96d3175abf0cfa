import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Catalog, RecipeInfo, Schema } from "../engine/protocol.ts";
import { type Entry, type Outline, outline, samePath, writeKey } from "./outline.ts";
import { allPresets } from "./presets.ts";

const builtInValues = ["x", "y", "latitude", "edge"];
const keywords = ["and", "or", "not", "true", "false"];
const valueSections = ["params", "variables", "noise", "fields", "influence"];

const isFormula = (schema: Schema) =>
  schema.allOf?.some(({ $ref }) => $ref?.endsWith("/formula")) === true ||
  schema.description?.startsWith("Formula") === true;

const isTable = (schema: Schema) => [schema.type].flat().includes("object");

const named = (names: Iterable<string>, type: string, boost = 0): Completion[] =>
  Array.from(new Set(names), (label) => ({ label, type, boost }));

/** Offers the schema's keys and words, the library's functions, and the recipe's own names. */
export class Completer {
  catalog?: Catalog;
  /** Of the last recipe that had no mistake. It has the names from the presets that it extends. */
  recipe?: RecipeInfo;

  readonly source = (context: CompletionContext): CompletionResult | null => {
    const text = context.state.doc.toString();
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
    if (!this.catalog || !word) return null;
    const line = text.slice(context.state.doc.lineAt(context.pos).from, word.from);
    const found = outline(text);
    const entry = found.entries.findLast(({ from, to }) => from <= context.pos && context.pos <= to);
    const wanted = context.explicit || word.text !== "" || /[[."(]$/.test(line);
    if (!wanted || /^\d/.test(word.text) || /(^|\s)#/.test(line)) return null;

    if (entry && text[entry.from] !== "{") return this.inValue(context, entry, found, word.from);
    const header = /^\s*\[([^\]]*)$/.exec(line);
    const table = header ? [] : (entry?.path ?? found.headers.findLast(({ to }) => to <= context.pos)?.path ?? []);
    const dotted = /[\w.-]*$/.exec(line)?.[0].split(".").slice(0, -1) ?? [];
    return { from: word.from, options: this.keys([...table, ...dotted], found, header !== null) };
  };

  private schemaAt(path: string[]): Schema | undefined {
    let schema = this.catalog?.schema;
    for (const key of path) {
      const { properties = {}, additionalProperties = false } = schema ?? {};
      schema = Object.hasOwn(properties, key) ? properties[key] : additionalProperties || undefined;
    }
    return schema;
  }

  /** The entries of a table such as `biome`, in the text or inherited. */
  private namesIn(path: string[], found: Outline): string[] {
    const written = [...found.headers, ...found.entries].flatMap((span) =>
      samePath(span.path.slice(0, path.length), path) ? (span.path[path.length] ?? []) : [],
    );
    return [...written, ...this.compiledNames(path)];
  }

  private compiledNames([section, member, ...rest]: string[]): string[] {
    if (!this.recipe || rest.length > 0) return [];
    const { params, sources, classes, sections, values } = this.recipe;
    if (member !== undefined)
      return (section === "class" ? classes.find(({ name }) => name === member)?.members : undefined) ?? [];
    const noises = values.filter((name) => !sections.fields?.includes(name) && !sections.influence?.includes(name));
    const lists = new Map([...Object.entries(sections), ["noise", noises]]);
    for (const [key, items] of Object.entries({ params, source: sources, class: classes })) {
      lists.set(
        key,
        items.map(({ name }) => name),
      );
    }
    return lists.get(section ?? "") ?? [];
  }

  private keys(path: string[], found: Outline, inHeader: boolean): Completion[] {
    const schema = this.schemaAt(path);
    const ending = inHeader ? "" : " = ";
    const fixed = Object.entries(schema?.properties ?? {})
      .filter(([, key]) => !inHeader || isTable(key))
      .map(([label, key]) => ({
        label,
        type: "property",
        apply: label + ending,
        detail: key.default === undefined ? "" : JSON.stringify(key.default),
        info: key.description ?? "",
      }));
    // A header that is being typed would otherwise offer itself.
    const names = schema?.additionalProperties ? (inHeader ? this.compiledNames(path) : this.namesIn(path, found)) : [];
    return [...fixed, ...named(names, "variable").map((each) => ({ ...each, apply: writeKey(each.label) + ending }))];
  }

  private inValue(
    context: CompletionContext,
    entry: Entry,
    found: Outline,
    wordStart: number,
  ): CompletionResult | null {
    const schema = this.schemaAt(entry.path);
    if (!schema || !this.catalog) return null;
    const before = context.state.sliceDoc(entry.from, wordStart);
    const quoted = /["']/.test(before);
    // Just after the closing quote.
    if (context.pos === entry.to && /.["']$/s.test(before) && !before.endsWith('"""')) return null;
    if (isFormula(schema)) return quoted ? { from: wordStart, options: this.inFormula(before, found) } : null;

    const words: Completion[] = samePath(entry.path, ["extends"])
      ? allPresets(this.catalog).map(({ name, summary }) => ({ label: name, info: summary }))
      : named(schema.enum?.filter((each) => typeof each === "string") ?? [], "enum");
    return {
      from: context.matchBefore(/[\w-]*/)?.from ?? wordStart,
      options: words.map((each) => ({ ...each, apply: quoted ? each.label : `"${each.label}"` })),
    };
  }

  private inFormula(before: string, found: Outline): Completion[] {
    const namesOf = (...sections: string[]) => sections.flatMap((section) => this.namesIn([section], found));
    const [, call, cellClass] = /(\w+)\(\s*(?:(\w+)\s*,\s*)?$/.exec(before) ?? [];
    if (call === "is" || call === "original") {
      const names = cellClass ? this.namesIn(["class", cellClass], found) : namesOf("biome", "class");
      return named(names, "enum").map((each) =>
        /[\s-]/.test(each.label) ? { ...each, apply: `'${each.label}'` } : each,
      );
    }
    if (call === "has_edge" || call === "edge_count") return named(namesOf("edge"), "enum");
    return [
      ...named([...namesOf(...valueSections), ...builtInValues], "variable", 1),
      ...(this.catalog?.functions ?? []).map(({ name, parameters }) => ({
        label: name,
        type: "function",
        detail: `(${parameters})`,
        apply: `${name}(`,
      })),
      ...named(keywords, "keyword", 1),
    ];
  }
}
