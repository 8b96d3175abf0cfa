"""What the package tests share: a user at work in an empty folder outside the checkout."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
FORTRESS = "[[event]]\ntick = 0\nadd = 'fortress'\nat = [10, 12]\n"


def committed_hash(name):
    table = (SOURCE / "tests/determinism/reference.hpp").read_text("utf-8")
    return int(re.search(rf'{{"{name}", (0x\w+)}}', table)[1], 16)


class User(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ecotone user ")))

    def call(self, *command, quiet=True, **options):
        """The output of a command that has to succeed, and if `quiet` to write no warning."""
        done = subprocess.run(
            command, cwd=self.home, capture_output=True, text=True, timeout=1200, **options
        )
        if done.returncode != 0 or (quiet and done.stderr):
            self.fail(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def check_main_job(self, *program):
        """Plays the example, and writes each kind of file."""
        shutil.copy(SOURCE / "examples/living.toml", self.home / "history.toml")
        starts = {"gif": b"GIF89a", "png": b"\x89PNG", "csv": b"", "ecotone": b""}
        starts |= {"glb": b"glTF", "tmx": b"<?xml", "tmj": b"{", "exr": b"v/1", "r16": b""}
        outputs = [word for kind in starts for word in ("-o", f"map.{kind}")]
        play = ["simulate", "living", "--scenario", "history.toml", "--ticks", "300", "--json"]
        played = json.loads(self.call(*program, *play, *outputs, quiet=False))
        self.assertEqual(int(played["hash"], 16), committed_hash("the example"))
        for kind, start in starts.items():
            written = (self.home / f"map.{kind}").read_bytes()
            self.assertTrue(written.startswith(start) and len(written) > 500, kind)

    def check_fortress(self, fortress, program):
        """examples/cpp has to make the world that the ecotone program makes."""
        (self.home / "fortress.toml").write_text(FORTRESS)
        play = ["simulate", "living", "--seed", "7", "--scenario", "fortress.toml", "--ticks", "100"]
        state = int(json.loads(self.call(program, *play, "--json"))["state_hash"], 16)
        self.assertRegex(self.call(fortress), rf"(?s) became farmland\n.*state {state:x}\n$")
        (self.home / "fortress.png").unlink()

    def check_installed(self, prefix, *cmake_options):
        self.check_main_job(prefix / "bin/ecotone")
        shutil.copytree(SOURCE / "examples/cpp", self.home / "game")
        configure = ["cmake", "-GNinja", "-S", "game", "-B", "game/build", "--no-warn-unused-cli"]
        self.call(*configure, f"-DCMAKE_PREFIX_PATH={prefix}", *cmake_options)
        self.call("cmake", "--build", "game/build")
        self.check_fortress(self.home / "game/build/fortress", prefix / "bin/ecotone")
