"""The C and Python examples have to make the world that the ecotone program makes."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Examples(unittest.TestCase):
    def setUp(self):
        scenario = Path(self.enterContext(tempfile.TemporaryDirectory())) / "fortress.toml"
        scenario.write_text("[[event]]\ntick = 0\nadd = 'fortress'\nat = [10, 12]\n")
        play = "simulate living --seed 7 --ticks 100 --region 0,0,24x24 --json --scenario".split()
        self.played = json.loads(output(os.environ["ECOTONE"], *play, scenario))

    def test_c(self):
        state = int(self.played["state_hash"], 16)
        self.assertRegex(output(os.environ["EXAMPLE"]), rf"(?s) became farmland\n.*state {state:x}\n$")

    def test_python(self):
        lines = output(sys.executable, SOURCE / "examples/python/fortress.py", os.environ["LIBRARY"])
        counts = {name: int(cells) for cells, name in map(str.split, lines.splitlines())}
        self.assertEqual(counts, {name: n for name, n in self.played["biomes"].items() if n})
        self.assertIn("farmland", counts)


if __name__ == "__main__":
    unittest.main()
