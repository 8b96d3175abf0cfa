import { SafeStorage } from "./storage.ts";

/**
 * Notes when work on a recipe begins and ends. If the browser ended the tab in between, as phones
 * do when memory is short, the next visit does not run that recipe unasked.
 */
export class CrashGuard {
  private readonly storage = new SafeStorage("localStorage", "guard");

  constructor() {
    addEventListener("pagehide", () => {
      this.end();
    });
  }

  crashedOn(text: string): boolean {
    return this.storage.get("running") === text;
  }

  begin(text: string) {
    this.storage.set("running", text);
  }

  end() {
    this.storage.remove("running");
  }
}
