#!/usr/bin/env python3
"""Follows docs/tutorial.md in a new project outside the checkout, and plays the result.

The scene's nodes, their properties and the files all come from the page's text.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import run  # noqa: E402

PLAYED = "== the tutorial's game works"
NEW_PROJECT = """config_version=5

[editor_plugins]
enabled=PackedStringArray("res://addons/ecotone/plugin.cfg")
"""
GAME = """
[application]
run/main_scene="res://main.tscn"

[autoload]
Player="*res://player.gd"
"""


def scene_steps(page: str) -> dict[str, list[list[str]]]:
    """The page's last tree as [path, type], and its tables as [node, property, value]."""
    tree = re.findall(r"^```tree\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[-1]
    nodes: list[list[str]] = []
    path: list[str] = []
    for indent, name, kind in re.findall(r"^( *)(\w+): (\w+)$", tree, re.MULTILINE):
        path[len(indent) // 2 :] = [name]
        nodes.append(["/".join(path), kind])
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \| `(.+?)` \|", page, re.MULTILINE)
    return {"nodes": nodes, "properties": [list(row) for row in rows]}


def make_project(page: str, godot: str, addon: Path, project: Path, home: Path) -> None:
    shutil.copytree(addon, project / "addons/ecotone")
    for name, text in re.findall(r"^```\w+ (\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        (project / name).write_text(text, "utf-8")
    shutil.copy(run.TESTS / "tutorial/player.gd", project)
    (project / "project.godot").write_text(NEW_PROJECT, "utf-8")
    run.list_extension(project)
    run.edit(godot, project, home, "--import")
    builder = str(run.TESTS / "tutorial/builder.gd")
    run.edit(godot, project, home, "--script", builder, "--", json.dumps(scene_steps(page)))
    (project / "project.godot").write_text(NEW_PROJECT + GAME, "utf-8")


def export_as_a_ci_job(godot: str, project: Path, home: Path) -> Path:
    """Runs the script of docs/godot-ci.md on the project as a new checkout has it."""
    page = (run.SOURCE / "docs/godot-ci.md").read_text("utf-8")
    (script,) = re.findall(r"^```sh export.sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    shutil.rmtree(project / ".godot")
    (project / "export_presets.cfg").write_text(run.export_preset(godot), "utf-8")
    setting = 'cd "$1"; engine=$2; godot() { command "$engine" "$@"; }\n'
    status, output = run.launch(["sh", "-c", setting + script, "sh", str(project), godot], home, 600)
    if status != 0 or run.complaints(output):
        sys.exit(f"{output}\nThe export failed, with status {status}.")
    return (project / "build").rename(project.parent / "game") / "game"


def play(command: list[str], home: Path) -> None:
    status, output = run.launch([*command, "--headless"], home, 300)
    if status != 0 or PLAYED not in output or run.complaints(output):
        sys.exit(f"{output}\nFailed, with status {status}.")
    print(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--godot", default=os.environ.get("GODOT", "godot"))
    parser.add_argument("--addon", type=Path, default=run.SOURCE / "godot/addons/ecotone")
    parser.add_argument("--page", type=Path, default=run.SOURCE / "docs/tutorial.md")
    parser.add_argument("--exported", action="store_true", help="play the exported game")
    options = parser.parse_args()
    if options.exported:
        run.find_template(options.godot)

    with tempfile.TemporaryDirectory(prefix="ecotone tutorial ") as folder:
        project, home = Path(folder) / "project", Path(folder) / "home"
        make_project(options.page.read_text("utf-8"), options.godot, options.addon, project, home)
        if options.exported:
            game = export_as_a_ci_job(options.godot, project, home)
            shutil.rmtree(project)
            play([str(game)], home)
        else:
            play([options.godot, "--path", str(project)], home)


if __name__ == "__main__":
    main()
