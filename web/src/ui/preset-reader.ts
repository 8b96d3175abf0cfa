import { EditorState } from "@codemirror/state";
import { allPresets, basesOf } from "../editor/presets.ts";
import { createView, showToml } from "../editor/view.ts";
import type { Catalog } from "../engine/protocol.ts";
import type { Store } from "../state/store.ts";
import { button, dialog, find, optionGroup, part } from "./dom.ts";

/** The dialog with the whole text of each preset, starting at the one that the recipe extends. */
export function connectPresetReader(catalog: Catalog, store: Store, openText: (text: string) => void) {
  const select = find("reader-preset", HTMLSelectElement);
  const view = createView(part("reader-text"));
  const names = (presets: Catalog["presets"]) => presets.map(({ name }) => name);
  select.append(...optionGroup("Presets", names(catalog.presets)), ...optionGroup("Parts", names(catalog.parts)));

  const show = () => {
    const doc = allPresets(catalog).find(({ name }) => name === select.value)?.text ?? "";
    view.setState(
      EditorState.create({ doc, extensions: [showToml("The preset's text"), EditorState.readOnly.of(true)] }),
    );
  };
  select.onchange = show;
  button("open-reader").onclick = () => {
    select.value = basesOf(store.spec.text)[0] ?? "";
    select.selectedIndex = Math.max(select.selectedIndex, 0);
    show();
    dialog("reader").showModal();
  };
  button("reader-edit").onclick = () => {
    dialog("reader").close();
    openText(view.state.doc.toString());
  };
}
