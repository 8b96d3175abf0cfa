"""Models, by Khronos' validator and by the format's own description."""

import json
import struct
import unittest

from folder import GRIDS, HERE, InFolder, centre

ISLE = """
world = { size = [12, 10], grid = "GRID" }
surface.height = "0.25 * x + 0.125 * y - 1"
biome.only = {}
scatter.tree.density = "2 * (x == 8 and y == 5)"
""" + "".join(f'material.m{i}.weight = "max(0, 1 - abs(x / 2 - {i}))"\n' for i in range(7))


class Model:
    def __init__(self, data):
        (size,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + size])
        self.buffer = data[28 + size :]

    def floats(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        start, width = view.get("byteOffset", 0), int(accessor["type"][3])
        end = start + 4 * width * accessor["count"]
        return list(struct.iter_unpack(f"<{width}f", self.buffer[start:end]))

    def nodes(self, prefix):
        return [node for node in self.json["nodes"] if node["name"].startswith(prefix)]

    def primitives(self, prefix):
        meshes = [self.json["meshes"][node["mesh"]] for node in self.nodes(prefix)]
        return [primitive for mesh in meshes for primitive in mesh["primitives"]]


class Models(InFolder):
    def valid(self, arguments):
        self.ecotone(f"generate {arguments} -o map.glb")
        report = json.loads(self.call("node", HERE / "validate_glb.js", "map.glb"))
        self.assertEqual(report["serious"], [])
        self.assertGreater(report["info"]["totalTriangleCount"], 0)
        return Model((self.home / "map.glb").read_bytes())

    def test_presets_have_ground_cliffs_water_and_scatter(self):
        for arguments in [
            "continents --size 72x40",
            "continents --size 72x40 --set world.grid=hex-flat --mesh-level 2",
            "classic --size 48x32 --gpu-instancing",
        ]:
            with self.subTest(arguments):
                model = self.valid(f"{arguments} --cell-pixels 4 --set surface.cliff_height=0.4")
                names = {material["name"] for material in model.json["materials"]}
                self.assertEqual(names, {"Ground", "Cliff", "Water", "Scatter"})

    def test_far_tiny_and_bare_worlds_are_valid(self):
        self.write("bare.toml", "world.size = [3, 2]\n[biome.only]")
        self.valid("bare.toml")
        self.valid("endless --region=-1000000001,999999999,9x7")
        self.valid("living --region=5,7,1x1")

    def test_vertices_hold_the_heights_and_weights_of_their_cells(self):
        for grid in GRIDS:
            self.write("isle.toml", ISLE.replace("GRID", grid))
            (ground,) = (model := self.valid("isle.toml -o map.csv")).primitives("Ground ")
            sets = {name: model.floats(index) for name, index in ground["attributes"].items()}
            materials = model.nodes("Terrain")[0]["extras"]["materials"]
            at_centres = {
                tuple(round(axis, 3) for axis in centre(grid, *cell)): row
                for cell, row in self.cells("map.csv").items()
            }
            met = set()
            for i, (x, height, z) in enumerate(sets["POSITION"]):
                if not (row := at_centres.get((round(x, 3), round(z, 3)))):
                    continue
                met.add((row["x"], row["y"]))
                self.assertAlmostEqual(height, float(row["height"]), 4)
                weights = sets["TEXCOORD_2"][i] + sets["TEXCOORD_3"][i]
                ids = sets["TEXCOORD_4"][i] + sets["TEXCOORD_5"][i]
                found = {materials[int(k)]: round(w, 3) for k, w in zip(ids, weights) if w > 0}
                wanted = {row[f"material_{k}"]: float(row[f"weight_{k}"]) for k in "123"}
                self.assertEqual(found, {k: round(w, 3) for k, w in wanted.items() if w > 0})
            self.assertEqual(len(met), 120, grid)

    def test_scatter_stands_on_its_cell_in_both_forms(self):
        self.write("isle.toml", ISLE.replace("GRID", "square"))
        trees = self.valid("isle.toml").nodes("tree item ")
        self.assertEqual(len(trees), 2)
        self.assertEqual(trees[0]["mesh"], trees[1]["mesh"])
        for x, height, z in (tree["translation"] for tree in trees):
            self.assertEqual((round(x), round(z)), (8, 5))
            self.assertAlmostEqual(height, 0.25 * x + 0.125 * z - 1, 2)
        model = self.valid("isle.toml --gpu-instancing")
        instances = model.nodes("tree items")[0]["extensions"]["EXT_mesh_gpu_instancing"]
        positions = model.floats(instances["attributes"]["TRANSLATION"])
        self.assertEqual(positions, [tuple(tree["translation"]) for tree in trees])


if __name__ == "__main__":
    unittest.main()
