/**
 * Finds where a TOML text's tables and values are, for completion and for sliders. It accepts text
 * that is half typed; only the library decides what is valid.
 */

export interface Span {
  path: string[];
  from: number;
  to: number;
}

/** Its span is that of the value. */
export interface Entry extends Span {
  /** The path of the table that it is written in. */
  table: string[];
  /** The comment that ends its line. */
  comment: string;
}

export interface Outline {
  headers: Span[];
  /** An inline table comes before the entries in it. */
  entries: Entry[];
}

const keyPart = /[ \t]*(?:([\w-]+)|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')[ \t]*/y;
const text = /"""(?:\\[^]|[^\\])*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?/y;
const blank = /(?:\s|#.*)*/y;
/** The library's own limit. */
const deepest = 32;

class Scanner implements Outline {
  readonly headers: Span[] = [];
  readonly entries: Entry[] = [];
  private at = 0;

  constructor(private readonly source: string) {
    let table: string[] = [];
    for (this.take(blank); this.at < source.length; this.take(blank)) {
      const from = this.at;
      if (this.take(/\[+/y)) {
        table = this.key();
        this.take(/\]+/y);
        this.headers.push({ path: table, from, to: this.at });
      } else {
        const entry = this.entry(table, 0);
        if (entry) entry.comment = this.take(/[ \t]*#(.*)/y)?.[1]?.trim() ?? "";
      }
      this.take(/[^\n]*/y);
    }
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private key(): string[] {
    const path = [];
    do {
      const part = this.take(keyPart);
      if (!part) break;
      path.push(part[1] ?? part[2] ?? part[3] ?? "");
    } while (this.take(/\./y));
    return path;
  }

  private entry(table: string[], depth: number): Entry | undefined {
    const path = [...table, ...this.key()];
    if (!this.take(/=[ \t]*/y)) return undefined;
    const entry = { path, table, from: this.at, to: this.at, comment: "" };
    this.entries.push(entry);
    this.value(path, depth);
    entry.to = this.at;
    return entry;
  }

  private value(path: string[], depth: number) {
    if (depth < deepest && this.take(/\{/y)) {
      do this.entry(path, depth + 1);
      while (this.take(/[ \t]*,/y));
      this.take(/[ \t]*\}/y);
    } else if (depth < deepest && this.take(/\[/y)) {
      do {
        this.take(blank);
        this.value(path, depth + 1);
        this.take(blank);
      } while (this.take(/,/y));
      this.take(/\]/y);
    } else if (!this.take(text)) {
      this.take(/[^\s,#\]}]*/y);
    }
  }
}

export const outline = (source: string): Outline => new Scanner(source);

export const samePath = (a: string[], b: string[]) =>
  a.length === b.length && a.every((part, index) => part === b[index]);

export const findEntry = ({ entries }: Outline, ...path: string[]) =>
  entries.find((entry) => samePath(entry.path, path));

/** A key as TOML writes it. */
export const writeKey = (name: string) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));
