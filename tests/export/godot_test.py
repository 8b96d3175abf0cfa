"""A model, a height map and splat maps, imported by Godot's editor in a project without our add-on."""

import os
import re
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
        walls = "--set edge.wall.look=wall --set edge.wall.when=x+from(x)==9"
        files = "-o map.glb -o map.exr -o map.csv"
        self.ecotone(f"generate classic --size 40x30 --cell-pixels 1 {walls} {files}")
        heights = [float(row["height"]) for row in self.cells("map.csv").values()]
        (self.home / "map.csv").unlink()
        self.write("project.godot", "")
        shutil.copy(HERE / "read_in_godot.gd", self.home)
        self.godot("--import")
        self.godot("--script", "read_in_godot.gd")

        seen = self.json("seen.json")
        for way in ["loaded", "imported"]:
            self.assertEqual(seen[way], struct.pack("<1200f", *heights).hex(), way)
        for word in ["Ground", "Water", "Structures", " item "]:
            self.assertTrue(any(word in name for name in seen["meshes"]), word)
        self.assertTrue(seen["textured"])
        self.assertGreater(len(set(seen["ids"])), 3)
        self.assertEqual(len(seen["weights"]), len(seen["ids"]))
        for first in range(0, len(seen["weights"]), 4):
            self.assertAlmostEqual(sum(seen["weights"][first : first + 4]), 1, 4)

    def changed_splat_maps(self):
        """Those whose imported texture is not what ImageMagick reads in the file."""
        self.godot("--import")
        self.godot("--script", "read_splat_in_godot.gd")
        seen = self.json("seen.json")
        self.assertGreater(len(seen), 1)
        return [name for name in seen if bytes.fromhex(seen[name]) != bytes(self.image(name).values)]

    def test_its_default_import_keeps_the_weights_of_splat_maps(self):
        self.write("project.godot", "")
        shutil.copy(HERE / "read_splat_in_godot.gd", self.home)
        export = "generate continents --size 64x40 --splat splat.png"
        self.ecotone(export)
        # Godot now makes its own settings for this one map.
        settings = self.home / "splat.png.import"
        settings.unlink()
        self.assertEqual(self.changed_splat_maps(), ["splat.png"])

        uid = re.findall("uid=.*", settings.read_text("utf-8"))
        self.ecotone(f"{export} --seed 2")
        self.assertEqual(self.changed_splat_maps(), [])
        self.assertEqual(re.findall("uid=.*", settings.read_text("utf-8")), uid)
        for file in self.home.glob("*.import"):
            self.assertIn("detect_3d/compress_to=0", file.read_text("utf-8"))


if __name__ == "__main__":
    unittest.main()
