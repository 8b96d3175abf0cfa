"""Checks the manual against the product. ECOTONE names the program.

C++ samples run in docs_tests, and GDScript and shaders in tests/godot.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
import pages  # noqa: E402

PROGRAM = os.environ["ECOTONE"]


def prose(page):
    return pages.FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def enter(self, page):
        """Goes to a new folder that holds the examples, an elevation tile and the page's own files."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(pages.SOURCE / "examples", self.folder / "examples")
        shutil.copy(pages.SOURCE / "tests/image/samples/slope.hgt", self.folder / "N49W124.hgt")
        for name, text in pages.files_of(page).items():
            (self.folder / name).write_text(text, "utf-8")

    def ecotone(self, arguments):
        line = f"{shlex.quote(PROGRAM)} {arguments}"
        result = subprocess.run(line, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, f"{arguments}\n{result.stderr}")
        outputs = re.findall(r" -o (\S+)", arguments)
        for name in outputs:
            self.assertGreater((self.folder / name).stat().st_size, 0, arguments)

    def test_commands(self):
        for page in pages.PAGES:
            self.enter(page)
            for sample in pages.samples(page):
                if sample.language != "sh":
                    continue
                for line in sample.text.replace("\\\n", "").splitlines():
                    command, _, rest = line.partition(" #")[0].strip().partition(" ")
                    with self.subTest(sample.place):
                        if command in ("ecotone", "scripts/run") and rest:
                            self.ecotone(rest)
                        elif command.startswith(("scripts/", "bench/")):
                            self.assertTrue(os.access(pages.SOURCE / command, os.X_OK), command)

    def test_recipes_and_scenarios(self):
        for sample in pages.samples_in("toml"):
            # test_commands runs these, after the commands that make their images.
            if "\nfile = " in sample.text and f"generate {sample.file} " in sample.page.read_text("utf-8"):
                continue
            with self.subTest(sample.place):
                self.enter(sample.page)
                is_scenario = "[[event]]" in sample.text
                base = f'extends = "{sample.preset}"\n' if sample.preset and not is_scenario else ""
                (self.folder / "sample.toml").write_text(base + sample.text, "utf-8")
                if is_scenario:
                    world = sample.preset or "living"
                    self.ecotone(f"simulate {world} --scenario sample.toml --ticks 100")
                else:
                    self.ecotone("generate sample.toml --region=0,0,8x8 -o sample.csv")

    def test_c_and_python_are_cut_from_the_examples_that_run(self):
        def lines(text):
            return "\n".join(line.strip() for line in text.splitlines())

        for language, suffix in (("c", "c"), ("python", "py")):
            files = (pages.SOURCE / "examples").rglob(f"*.{suffix}")
            examples = "\n".join(lines(file.read_text("utf-8")) for file in files)
            for sample in pages.samples_in(language):
                self.assertTrue(lines(sample.text) in examples, sample.place)

    def test_json(self):
        for sample in pages.samples_in("json"):
            with self.subTest(sample.place):
                json.loads(sample.text)

    def test_every_language_is_checked(self):
        checked = {
            "sh", "toml", "cpp", "gdscript", "glsl", "tree", "c", "python", "json", "cmake", "text", "",
            # Its page says that it is untested.
            "csharp",
        }
        for page in pages.PAGES:
            for sample in pages.samples(page):
                self.assertIn(sample.language, checked, sample.place)

    def test_links(self):
        for page in pages.PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        for page in pages.PAGES[1:]:
            self.assertIn(f"({page.relative_to(pages.SOURCE).as_posix()})", prose(pages.PAGES[0]))


if __name__ == "__main__":
    unittest.main()
