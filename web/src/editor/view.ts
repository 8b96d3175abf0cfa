import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "#8995a8" },
  { tag: tags.atom, color: "#f0c674", fontWeight: "600" },
  { tag: tags.propertyName, color: "#a9d1f5" },
  { tag: tags.string, color: "#a8dc9a" },
  { tag: tags.number, color: "#f5a97f" },
]);

const theme = EditorView.theme(
  {
    "&": { height: "100%", fontSize: "var(--code-size)", color: "var(--text)" },
    "&.cm-focused": { outline: "2px solid var(--focus)", outlineOffset: "-2px" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", margin: "2px", height: "calc(100% - 4px)" },
    ".cm-content": { padding: "8px 0", caretColor: "var(--accent)" },
    ".cm-gutters": { background: "var(--code)", border: "none", color: "#7b879a" },
    ".cm-activeLine": { background: "#ffffff0a" },
    ".cm-gutter-lint": { width: "14px" },
    ".cm-gutter-lint .cm-gutterElement": { padding: "6px 2px" },
    // CodeMirror's own marks are data: images, which the page's policy does not allow.
    ".cm-lint-marker.cm-lint-marker-error": {
      content: "normal",
      width: "8px",
      height: "8px",
      borderRadius: "50%",
      background: "var(--error)",
    },
    ".cm-lintRange.cm-lintRange-error": {
      backgroundImage: "none",
      backgroundColor: "#ff7b7230",
      textDecoration: "underline wavy var(--error)",
      textUnderlineOffset: "3px",
    },
    ".cm-tooltip": {
      background: "var(--raised)",
      border: "1px solid var(--line)",
      borderRadius: "6px",
      maxWidth: "min(420px, 92vw)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxWidth: "min(420px, 90vw)" },
    ".cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "#33507a" },
    ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
  },
  { dark: true },
);

/** How any TOML on the page is shown. */
export const showToml = (label: string): Extension => [
  lineNumbers(),
  highlightSpecialChars(),
  StreamLanguage.define(toml),
  syntaxHighlighting(colors),
  theme,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

/** In a shadow root, CodeMirror needs no inline style sheet, so the page's policy can forbid them. */
export function createView(host: HTMLElement): EditorView {
  const root = host.attachShadow({ mode: "open" });
  return new EditorView({ parent: root, root });
}
