"""A model and a height map, imported by Godot's editor in a project without our add-on."""

import os
import shutil
import struct
import unittest

from folder import HERE, InFolder


class Godot(InFolder):
    def godot(self, *arguments):
        folders = {f"XDG_{kind}_HOME": f"{self.home}/.user" for kind in ("DATA", "CONFIG", "CACHE")}
        self.call(os.environ["GODOT"], "--headless", "--log-file", ".log", *arguments, **folders)
        self.assertNotRegex((self.home / ".log").read_text("utf-8"), "ERROR|WARNING")

    def test_it_imports_the_model_and_reads_the_heights_exactly(self):
        self.ecotone("generate classic --size 40x30 --cell-pixels 1 -o map.glb -o map.exr -o map.csv")
        heights = [float(row["height"]) for row in self.cells("map.csv").values()]
        (self.home / "map.csv").unlink()
        self.write("project.godot", "")
        shutil.copy(HERE / "read_in_godot.gd", self.home)
        self.godot("--import")
        self.godot("--script", "read_in_godot.gd")

        seen = self.json("seen.json")
        for way in ["loaded", "imported"]:
            self.assertEqual(seen[way], struct.pack("<1200f", *heights).hex(), way)
        for word in ["Ground", "Water", " item "]:
            self.assertTrue(any(word in name for name in seen["meshes"]), word)
        self.assertTrue(seen["textured"])
        self.assertGreater(len(set(seen["ids"])), 3)
        self.assertEqual(len(seen["weights"]), len(seen["ids"]))
        for first in range(0, len(seen["weights"]), 4):
            self.assertAlmostEqual(sum(seen["weights"][first : first + 4]), 1, 4)


if __name__ == "__main__":
    unittest.main()
