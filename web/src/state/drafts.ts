import type { WorldSpec } from "../engine/protocol.ts";
import { isRecord, readSpec } from "./spec.ts";
import { SafeStorage } from "./storage.ts";

export interface Draft {
  id: string;
  spec: WorldSpec;
  /** In milliseconds since 1970. */
  saved: number;
}

function readDraft(value: unknown): Draft | undefined {
  if (!isRecord(value) || typeof value.id !== "string" || typeof value.saved !== "number") return undefined;
  try {
    return { id: value.id, saved: value.saved, spec: readSpec(value.spec) };
  } catch {
    return undefined;
  }
}

/**
 * Keeps all that the user has changed, until they delete it. A tab writes over a draft only if it
 * has that draft open and nobody else has written to it since; otherwise it starts a new one. It
 * also keeps its own copy, which a reload restores whatever other tabs have done.
 */
export class Drafts {
  private readonly shared = new SafeStorage("localStorage", "draft");
  private readonly tab = new SafeStorage("sessionStorage", "tab");
  /** Its id is empty while the open world is an unchanged preset, a link, or another tab's draft. */
  private own = readDraft(this.tab.get("open"));

  get failing(): boolean {
    return this.shared.failing;
  }

  get openId(): string | undefined {
    return this.own?.id;
  }

  /** The newest first. */
  list(): Draft[] {
    return this.shared
      .keys()
      .flatMap((key) => readDraft(this.shared.get(key)) ?? [])
      .sort((a, b) => b.saved - a.saved);
  }

  /** What this tab had open before a reload, or else the newest draft. */
  restore(): WorldSpec | undefined {
    const newest = this.own ? undefined : this.list()[0];
    if (newest) this.open(newest.spec);
    return this.own?.spec;
  }

  /** Later changes go to `draft`, or to a new one. */
  open(spec: WorldSpec, draft?: Draft) {
    if (this.own?.id && !this.isIntact(this.own) && !this.find(this.own.spec)) this.save(this.own.spec);
    this.remember(draft ?? { id: "", spec, saved: 0 });
  }

  save(spec: WorldSpec) {
    const id = this.own && this.isIntact(this.own) ? this.own.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
    const draft = { id, spec, saved: Date.now() };
    this.shared.set(id, draft);
    this.remember(draft);
  }

  /** Time that passes is not worth a new draft. */
  saveTick(spec: WorldSpec) {
    if (!this.own) return;
    if (this.isIntact(this.own)) this.save(spec);
    else this.remember({ ...this.own, spec });
  }

  remove(id: string) {
    this.shared.remove(id);
    if (this.own?.id === id) this.remember({ ...this.own, id: "" });
  }

  private find(spec: WorldSpec): Draft | undefined {
    return this.list().find((draft) => draft.spec.text === spec.text);
  }

  private isIntact(draft: Draft): boolean {
    const stored = readDraft(this.shared.get(draft.id));
    return stored?.saved === draft.saved && stored.spec.text === draft.spec.text;
  }

  private remember(draft: Draft) {
    this.own = draft;
    this.tab.set("open", draft);
    // An older copy must not win over the draft after a reload.
    if (this.tab.failing) this.tab.remove("open");
  }
}
