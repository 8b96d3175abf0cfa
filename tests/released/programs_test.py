"""The command lines and examples of 0.1 have to give what they gave then."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RELEASE = Path(__file__).resolve().parent / "0.1"
CASES = json.loads((RELEASE / "expected.json").read_text("utf-8"))


def output(*command, folder=RELEASE):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


class Release(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, arguments, expected):
        with self.subTest(" ".join(arguments)):
            printed = json.loads(output(os.environ["ECOTONE"], *arguments, "--json"))
            self.assertEqual({key: printed[key] for key in expected}, expected)

    def test_command_lines(self):
        for case in CASES:
            self.check(case["arguments"], case["expected"])

    def test_saves_that_are_written_again_in_the_present_format(self):
        cases = [case for case in CASES if case["arguments"][1].endswith(".ecotone")]
        self.assertGreater(len(cases), 8)
        for case in cases:
            command, save, *rest = case["arguments"]
            output(os.environ["ECOTONE"], "generate", save, "-o", self.scratch / save)
            self.check([command, str(self.scratch / save), *rest], case["expected"])

    def test_c_and_cpp_examples(self):
        for program in ("C_EXAMPLE", "CPP_EXAMPLE"):
            printed = output(os.environ[program], folder=self.scratch)
            self.assertIn(" became farmland\n", printed)
            self.assertTrue(printed.endswith("state beac9f77b20c671\n"), program)

    def test_python_example(self):
        printed = output(sys.executable, "examples/python/fortress.py", os.environ["LIBRARY"])
        counts = "221 meadow 154 scrub 117 forest 61 farmland 18 plateau 4 desert 1 mountain"
        self.assertEqual(printed.split(), counts.split())


if __name__ == "__main__":
    unittest.main()
