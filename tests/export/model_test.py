"""Models, by Khronos' validator and by the format's own description."""

import json
import math
import struct
import unittest

from folder import GRIDS, HERE, InFolder, centre

ISLE = """
world = { size = [12, 10], grid = "GRID" }
surface.height = "0.25 * x + 0.125 * y - 1"
biome.only = {}
scatter.tree.density = "2 * (x == 8 and y == 5)"
""" + "".join(f'material.m{i}.weight = "max(0, 1 - abs(x / 2 - {i}))"\n' for i in range(7))
PEAK = """
world = { size = [9, 9], grid = "square" }
biome.only = {}
material.grass = { weight = 1, color = "#00c000" }
material.stone = { weight = 0, color = "#c00000" }
material.snow = { weight = "0.3 * (x > 2)", color = "#0000f0", pattern = "snow" }
scatter.peak = { density = "x == 4 and y == 4", shape = "mountain", scale = 1.6 }
surface = { height = 1, cliff_material = "stone" }
"""
STEPS = """
world = { size = [9, 8], grid = "GRID" }
biome.high = { when = "random(1) < 0.4", color = "#c00000" }
biome.low.color = "#00c000"
surface = { style = "prism", height = "1 + is(high)" }
"""
WAYS = """
world = { size = [11, 10], grid = "square" }
biome.only.color = "#00c000"
edge.brook = { look = "river", when = "y == 5 and from(y) == 6" }
edge.road = { shape = "link", look = "road", color = "#e00000", when = "x == 3 and from(x) == 3" }
edge.wall = { look = "wall", when = "x == 8 and from(x) == 9 and y == 8" }
surface = { height = 1, river = "0.4 * (y == 2)", downstream_x = "x + 1", shallow_color = "#2040f0" }
"""


def strongest(color):
    return max(zip(color, ["red", "green", "blue"]))[1]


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

    def painted(self, model):
        """Each vertex of the ground, without cliffs, and the texel on it."""
        view = model.json["bufferViews"][model.json["images"][0]["bufferView"]]
        start = view.get("byteOffset", 0)
        (self.home / "ground.png").write_bytes(model.buffer[start : start + view["byteLength"]])
        image = self.image("ground.png")
        sets = model.primitives("Ground ")[0]["attributes"]
        return [
            (at, image.at(min(u * image.width, image.width - 1), min(v * image.height, image.height - 1)))
            for at, (u, v) in zip(model.floats(sets["POSITION"]), model.floats(sets["TEXCOORD_0"]))
        ]

    def test_each_style_is_valid(self):
        for style in ["natural", "board", "prism"]:
            self.valid(f"empire --region 30,12,24x20 --cell-pixels 6 --set surface.style={style}")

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

    def test_a_mountain_is_ground_with_rock_and_snow(self):
        self.write("peak.toml", PEAK)
        model = self.valid("peak.toml")
        self.assertEqual(model.nodes("Scatter"), [])
        vertices = self.painted(model)
        summit, color = max(vertices, key=lambda vertex: vertex[0][1])
        self.assertLess(math.dist((summit[0], summit[2]), (4, 4)), 0.5)
        self.assertGreater(summit[1], 1.4)
        self.assertEqual(strongest(color), "blue")
        flank = [strongest(color) for at, color in vertices if 1.17 < at[1] < 1.27]
        self.assertGreater(flank.count("red"), 0.6 * len(flank))
        plain = {strongest(color) for at, color in vertices if at[0] < 2}
        self.assertEqual(plain, {"green"})

    def test_prisms_are_flat_with_walls_in_the_colour_of_their_tops(self):
        for grid in GRIDS:
            self.write("steps.toml", STEPS.replace("GRID", grid))
            model = self.valid("steps.toml")
            self.assertEqual({round(at[1], 4) for at, _ in self.painted(model)}, {1, 2})
            _, walls = model.primitives("Ground ")
            colors = {strongest(color) for color in model.floats(walls["attributes"]["COLOR_0"])}
            self.assertEqual(colors, {"red"})

    def test_rivers_are_in_their_beds_and_roads_on_the_ground(self):
        self.write("ways.toml", WAYS)
        vertices = self.painted(self.valid("ways.toml"))
        for row in (2, 5.5):
            bed = [(at[1], color) for at, color in vertices if 5 < at[0] < 8 and abs(at[2] - row) < 1]
            floor = min(height for height, _ in bed)
            deepest = [strongest(color) for height, color in bed if height < floor + 0.002]
            self.assertLess(floor, 0.97)
            self.assertGreater(deepest.count("blue"), 0.8 * len(deepest), row)
        centres = {(at[0], at[2]): strongest(color) for at, color in vertices}
        self.assertEqual({centres[3, y] for y in range(9)}, {"red"})
        self.assertEqual(centres[6, 7], "green")

    def test_walls_and_bridges_stand_on_their_edges(self):
        self.write("ways.toml", WAYS)
        model = self.valid("ways.toml --region 1,1,9x8")
        (node,) = model.nodes("Structures ")
        (faces,) = model.primitives("Structures ")
        left, _, top = node.get("translation", (0, 0, 0))
        points = [(1 + left + x, y, 1 + top + z) for x, y, z in model.floats(faces["attributes"]["POSITION"])]
        wall = [y for x, y, z in points if abs(x - 8.5) < 0.3 and abs(z - 8) < 0.8]
        bridges = [[y for x, y, z in points if math.dist((x, z), (3, row)) < 1] for row in (2, 5.5)]
        self.assertEqual(len(wall) + sum(map(len, bridges)), len(points))
        self.assertGreater(max(wall), 1.2)
        self.assertLessEqual(min(wall), 1)
        self.assertGreater(min(map(max, bridges)), 1)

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
