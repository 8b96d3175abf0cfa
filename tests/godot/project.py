"""A new Godot project outside the checkout, for tests that run the editor several times."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

import run

GODOT = os.environ.get("GODOT", "godot")
ADD_ON = Path(os.environ.get("ECOTONE_ADD_ON", run.SOURCE / "godot/addons/ecotone"))
PLUGIN = "res://addons/ecotone/plugin.cfg"


class Project:
    def __init__(self, test: type[unittest.TestCase]) -> None:
        folder = Path(test.enterClassContext(tempfile.TemporaryDirectory(prefix="ecotone test ")))
        self.root, self.home, self.game = folder / "project", folder / "home", folder / "game/game"
        shutil.copytree(ADD_ON, self.root / "addons/ecotone")
        self.forget()

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, "utf-8")

    def read(self, path: str) -> str:
        return (self.root / path).read_text("utf-8")

    def configure(self, plugins: list[str], more: str = "") -> None:
        listed = ", ".join(f'"{plugin}"' for plugin in plugins)
        enabled = f"[editor_plugins]\nenabled=PackedStringArray({listed})\n"
        self.write("project.godot", f"config_version=5\n{enabled}{more}")

    def forget(self) -> None:
        """Leaves the project as a new checkout of it is."""
        shutil.rmtree(self.root / ".godot", ignore_errors=True)
        run.list_extension(self.root)

    def keep_library_for(self, feature: str) -> None:
        """Leaves only the editor, or only exported games ("template"), with a native library."""
        text = (ADD_ON / "ecotone.gdextension").read_text("utf-8")
        self.write("addons/ecotone/ecotone.gdextension", text.replace(".single", f".{feature}"))

    def godot(self, *arguments: str) -> tuple[int, str]:
        return run.launch([GODOT, "--headless", "--path", str(self.root), *arguments], self.home, 300)

    def export(self, *settings: str, task: str = "--export-release") -> tuple[int, str]:
        """Exports for Linux, with these lines in place of the preset's own."""
        preset = run.export_preset(GODOT)
        self.write("export_presets.cfg", "\n".join([preset, "[preset.0]", *settings, ""]))
        shutil.rmtree(self.game.parent, ignore_errors=True)
        self.game.parent.mkdir()
        return self.godot(task, "Linux", str(self.game) + (".pck" if "pack" in task else ""))

    def play_exported(self, *arguments: str) -> tuple[int, str]:
        return run.launch([str(self.game), "--headless", *arguments], self.home, 300)
