"""Holds the source to the structure that docs/architecture.md draws."""

import re
import unittest
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[2]
FRONT_ENDS = ("cli", "capi", "godot/native", "web/binding")
# `import` and `export` are C++ keywords.
NAMESPACES = {"import": "importing", "export": "exporting"}


def read_rows():
    """Each folder's row in the page's table of folders."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.split("\n## Folders\n")[1].split("\n## ")[0]
    rows = {}
    for number, folder in re.findall(r"^\| (\d+) \| `([a-z/]+)` \|", table, re.MULTILINE):
        rows[folder] = int(number)
    return rows


ROWS = read_rows()


def includes(text):
    return re.findall(r'^\s*#\s*(?:include|define HWY_TARGET_INCLUDE)\s*["<](.*)[">]', text, re.MULTILINE)


def wrong_includes(file, text):
    """The includes that a file, named from the project's root, may not have."""
    own = str(PurePosixPath(file).parent).removeprefix("src/")

    def allowed(name):
        folder = str(PurePosixPath(name).parent)
        if ".." in PurePosixPath(name).parts:
            return False
        if file.startswith(FRONT_ENDS):
            top = next(end for end in FRONT_ENDS if file.startswith(end))
            return not (ROOT / "src" / name).is_file() or (ROOT / top / name).is_file()
        if folder not in ROWS or folder == own:
            return True
        return own in ROWS and ROWS[folder] < ROWS[own]

    return [name for name in includes(text) if not allowed(name)]


def sources(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".cpp", ".hpp", ".h"):
                yield path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")


class Structure(unittest.TestCase):
    maxDiff = None

    def test_the_page_lists_every_folder(self):
        folders = {str(PurePosixPath(file).parent).removeprefix("src/") for file, _ in sources("src")}
        self.assertEqual(folders, set(ROWS))

    def test_includes_go_one_way(self):
        wrong = [
            f"{file} includes {name}"
            for file, text in sources("src", "include", *FRONT_ENDS)
            for name in wrong_includes(file, text)
        ]
        self.assertEqual(wrong, [])

    def test_an_include_against_the_structure_is_found(self):
        for file, name in [
            ("src/state/state.cpp", "evaluate/evaluator.hpp"),
            ("src/state/state.cpp", "../tick/ticker.hpp"),
            ("src/strategy/paths.cpp", "save/bytes.hpp"),
            ("src/scene/scene.cpp", "export/region.hpp"),
            ("include/ecotone/world.hpp", "base/fail.hpp"),
            ("godot/native/terrain/terrain_object.cpp", "base/fail.hpp"),
        ]:
            self.assertEqual(wrong_includes(file, f'#include "{name}"\n'), [name])
            self.assertEqual(wrong_includes(file, f"#include <{name}>\n"), [name])
        self.assertEqual(wrong_includes("src/tick/ticker.cpp", '#include "state/state.hpp"\n'), [])

    def test_each_header_declares_in_its_folders_namespace(self):
        wrong = []
        for file, text in sources("src"):
            # Access is the friend that the public classes name.
            if file.endswith(".hpp") and file != "src/state/access.hpp":
                own = "::".join(NAMESPACES.get(part, part) for part in PurePosixPath(file).parts[1:-1])
                if not re.search(rf"^namespace ecotone::detail::(inline )?{own}\b", text, re.MULTILINE):
                    wrong.append(file)
        self.assertEqual(wrong, [])


if __name__ == "__main__":
    unittest.main()
