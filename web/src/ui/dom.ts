/** The page is built only with these, which take every string as text and never as HTML. */
import type { Color } from "../engine/protocol.ts";

export function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} with the id ${id}`);
  return found;
}

export const part = (id: string) => find(id, HTMLElement);
export const button = (id: string) => find(id, HTMLButtonElement);
export const dialog = (id: string) => find(id, HTMLDialogElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Nothing if the list is empty. */
export function optionGroup(label: string, names: string[], prefix = ""): HTMLElement[] {
  return names.length > 0 ? [make("optgroup", { label }, ...names.map((name) => new Option(name, prefix + name)))] : [];
}

export const cssColor = (color: Color) => `rgb(${color.map(Number).join(" ")})`;

export function swatch(color: Color): HTMLElement {
  const element = make("span", { className: "swatch" });
  element.style.background = cssColor(color);
  return element;
}

/** About four digits. */
export const shortNumber = (value: number) =>
  String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));

/** The library's messages are clauses. */
export const sentence = (clause: string) =>
  clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?]$/.test(clause) ? "" : ".");
