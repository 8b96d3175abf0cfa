"""The manual's pages and their samples.

A fence names its language, and may add a file name, under which the page's other samples find
the text, or `over PRESET`: what a part of a recipe extends, or what a sample's `world` is.
For a scenario, it names the world to play on: a preset, or one of the page's files.
"""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted((SOURCE / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*) *(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)


@dataclass
class Sample:
    page: Path
    line: int
    language: str
    file: str
    preset: str
    text: str

    @property
    def place(self):
        return f"{self.page.name}:{self.line}"


def samples(page):
    text = page.read_text("utf-8")
    for fence in FENCE.finditer(text):
        language, label, body = fence.groups()
        file, _, preset = label.partition("over ")
        line = text.count("\n", 0, fence.start(3)) + 1
        yield Sample(page, line, language, file.strip(), preset, body)


def samples_in(language):
    return [sample for page in PAGES for sample in samples(page) if sample.language == language]


def files_of(page):
    return {sample.file: sample.text for sample in samples(page) if sample.file}
