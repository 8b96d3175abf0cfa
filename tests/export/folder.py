"""What the tests of exported files share: the program, an empty folder and plain geometry."""

import csv
import json
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
GRIDS = ("hex", "hex-flat", "square")
ROW = math.sqrt(3) / 2


def centre(grid, x, y):
    if grid == "hex":
        return x + y % 2 / 2, y * ROW
    if grid == "hex-flat":
        return x * ROW, y + x % 2 / 2
    return x, y


class Image:
    def __init__(self, width, height, values):
        self.width, self.height, self.values = width, height, values

    def at(self, x, y):
        first = 4 * (int(y) * self.width + int(x))
        return self.values[first : first + 4]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ecotone ")))

    def call(self, *command, **variables):
        done = subprocess.run(
            command, cwd=self.home, capture_output=True, env=os.environ | variables, timeout=600
        )
        self.assertEqual(done.returncode, 0, (command, done.stdout[-3000:], done.stderr[-3000:]))
        return done.stdout

    def ecotone(self, line):
        return self.call(os.environ["ECOTONE"], *line.split())

    def write(self, name, text):
        (self.home / name).write_text(text, "utf-8")

    def json(self, name):
        return json.loads((self.home / name).read_text("utf-8"))

    def cells(self, name):
        with open(self.home / name, encoding="utf-8", newline="") as file:
            return {(int(row["x"]), int(row["y"])): row for row in csv.DictReader(file)}

    def image(self, name, depth=8):
        """RGBA, as ImageMagick reads it."""
        width, height = map(int, self.call("identify", "-format", "%w %h", name).split())
        data = self.call("convert", name, "-depth", str(depth), "-endian", "LSB", "rgba:-")
        return Image(width, height, memoryview(data).cast("B" if depth == 8 else "H").tolist())
