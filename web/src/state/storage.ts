/** A browser's storage, which may be switched off or full. What it refuses is kept in memory. */
export class SafeStorage {
  private readonly unsaved = new Map<string, unknown>();
  private readonly prefix: string;

  /** Other sites may share the origin, so every key starts with the product's name. */
  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    folder: string,
  ) {
    this.prefix = `ecotone.${folder}.`;
  }

  /** Whether something would be lost with the page. */
  get failing(): boolean {
    return this.unsaved.size > 0;
  }

  keys(): string[] {
    const all = this.attempt((storage) => Object.keys(storage)) ?? [];
    const own = all.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    return [...new Set([...own, ...this.unsaved.keys()])];
  }

  get(key: string): unknown {
    return (
      this.unsaved.get(key) ?? this.attempt((storage): unknown => JSON.parse(storage.getItem(this.prefix + key) ?? ""))
    );
  }

  set(key: string, value: unknown) {
    this.unsaved.set(key, value);
    this.attempt((storage) => {
      storage.setItem(this.prefix + key, JSON.stringify(value));
      this.unsaved.delete(key);
    });
  }

  remove(key: string) {
    this.unsaved.delete(key);
    this.attempt((storage) => {
      storage.removeItem(this.prefix + key);
    });
  }

  private attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(window[this.area]);
    } catch {
      return undefined;
    }
  }
}
