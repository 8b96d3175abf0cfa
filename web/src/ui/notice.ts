import { button, part } from "./dom.ts";

export interface NoticeOptions {
  /** A warning stays until it is closed or replaced by another notice. */
  warning?: boolean;
  action?: { label: string; run: () => void };
}

/** The line of advice on the map. */
export class Notice {
  private readonly box = part("notice");

  constructor() {
    button("notice-close").onclick = () => {
      this.close();
      part("map").focus();
    };
  }

  say(text: string, { warning = false, action }: NoticeOptions = {}) {
    this.box.classList.remove("empty");
    this.box.classList.toggle("warning", warning);
    part("notice-text").textContent = text;
    Object.assign(button("notice-action"), {
      hidden: !action,
      textContent: action?.label ?? "",
      onclick: () => {
        this.close();
        part("map").focus();
        action?.run();
      },
    });
  }

  /** Says it unless a warning is showing. */
  hint(text: string) {
    if (!this.box.classList.contains("warning")) this.say(text);
  }

  closeHint() {
    if (!this.box.classList.contains("warning")) this.close();
  }

  close() {
    this.say("");
    this.box.classList.add("empty");
  }
}
