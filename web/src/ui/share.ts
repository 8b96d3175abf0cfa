import { problemOf } from "../engine/engine.ts";
import { writeFragment } from "../state/link.ts";
import type { Store } from "../state/store.ts";
import { button, dialog, find, part } from "./dom.ts";

/** The dialog that makes a link. */
export function connectShare(store: Store) {
  const link = find("link", HTMLInputElement);
  const status = part("share-status");

  button("open-share").onclick = async () => {
    link.value = status.textContent = "";
    try {
      link.value = new URL(await writeFragment(store.spec), location.href).href;
    } catch (error) {
      status.textContent = `This world does not fit in a link: ${problemOf(error).message}. Download its recipe or its save instead.`;
    }
    part("share-link").hidden = link.value === "";
    status.classList.toggle("error", link.value === "");
    dialog("share").showModal();
    if (link.value) button("copy-link").focus();
  };

  button("copy-link").onclick = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      status.textContent = "Copied.";
    } catch {
      link.select();
      status.textContent = "The browser did not allow that. The link is selected, so press Ctrl+C.";
    }
  };
}
