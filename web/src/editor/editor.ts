import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap } from "@codemirror/view";
import { type Problem, recipeFile } from "../engine/protocol.ts";
import type { Store } from "../state/store.ts";
import { Completer } from "./completion.ts";
import { findEntry, outline } from "./outline.ts";
import { setValue } from "./set-value.ts";
import { createView, showToml } from "./view.ts";

const fromControl = Annotation.define<boolean>();

/** The recipe's text. Sliders and the seed change it too, so the text alone decides the map. */
export class Editor {
  readonly completer = new Completer();
  private readonly view: EditorView;

  constructor(host: HTMLElement, store: Store) {
    this.view = createView(host);
    const extensions = [
      showToml("Recipe"),
      history(),
      highlightActiveLine(),
      bracketMatching(),
      closeBrackets(),
      lintGutter(),
      autocompletion({ override: [this.completer.source], icons: false }),
      // Tab does not indent, so that it still leads out of the editor.
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged) store.setText(state.doc.toString(), !transactions.some((each) => each.annotation(fromControl)));
      }),
    ];
    store.changed.listen((change) => {
      if (change === "opened") this.view.setState(EditorState.create({ doc: store.spec.text, extensions }));
    });
  }

  setValue(table: string, key: string, value: string) {
    const changes = setValue(this.view.state.doc.toString(), table, key, value);
    this.view.dispatch({ changes, annotations: fromControl.of(true) });
  }

  mark(problem?: Problem) {
    const span = problem && this.spanOf(problem);
    this.view.dispatch(
      setDiagnostics(this.view.state, span ? [{ ...span, severity: "error", message: problem.message }] : []),
      // The message takes room from the editor, and must not hide the line that is being typed.
      { scrollIntoView: problem !== undefined && this.view.hasFocus },
    );
  }

  goTo(problem: Problem) {
    this.view.dispatch({ selection: { anchor: this.spanOf(problem)?.from ?? 0 }, scrollIntoView: true });
    this.view.focus();
  }

  private spanOf({ file, line = 0, column = 0 }: Problem): { from: number; to: number } | undefined {
    const { doc } = this.view.state;
    if (line === 0) return undefined;
    if (file !== recipeFile) {
      const bases = findEntry(outline(doc.toString()), "extends");
      return bases && { from: bases.from, to: bases.to };
    }
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    // The library counts characters, and JavaScript counts halves of some.
    const offset = Array.from(text)
      .slice(0, Math.max(column - 1, 0))
      .join("").length;
    const word = /^[\p{L}\p{N}_]+|^./u.exec(text.slice(offset));
    return word ? { from: from + offset, to: from + offset + word[0].length } : { from, to };
  }
}
