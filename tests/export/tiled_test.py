"""Tiled maps, by Tiled's own programs and Python's parsers."""

import json
import math
import unittest
from xml.etree import ElementTree

from folder import GRIDS, InFolder, centre

COLORS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "yellow": (255, 255, 0)}
CONFETTI = """
world = { size = "infinite", grid = "GRID" }
biome.red = { when = "random(1) < 0.25", color = "#ff0000", tiles = { a = 1, b = 1 } }
biome.green = { when = "random(1) < 0.5", color = "#00ff00" }
biome.blue = { when = "random(1) < 0.75", color = "#0000ff" }
biome.yellow.color = "#ffff00"
"""
AWKWARD = "<a b=\"c\">&amp; 'é世界' ]]> \\ =1+1\n\t,"


def nearest_color(pixel):
    return min(COLORS, key=lambda name: math.dist(COLORS[name], pixel[:3]))


def table(properties):
    return {entry["name"]: entry["value"] for entry in properties}


class Tiled(InFolder):
    def tiled(self, *command):
        home = str(self.home)
        self.call(*command, QT_QPA_PLATFORM="offscreen", HOME=home, XDG_RUNTIME_DIR=home)

    def as_tiled_reads_it(self, name):
        self.tiled("tiled", "--export-map", "json", name, "again.json")
        return self.json("again.json")

    def test_every_cell_lies_where_our_picture_has_it(self):
        for grid in GRIDS:
            self.write("confetti.toml", CONFETTI.replace("GRID", grid))
            for corner in ["0,0", "3,4", "2,-5", "-7,1"]:
                with self.subTest(grid=grid, corner=corner):
                    self.ecotone(
                        f"generate confetti.toml --region={corner},9x7 --cell-pixels 24 "
                        "--layer biome -o ours.png -o map.csv -o map.tmx -o map.tmj"
                    )
                    for name in ["map.tmx", "map.tmj"]:
                        self.tiled("tmxrasterizer", name, "theirs.png")
                        self.compare(grid, self.image("ours.png"), self.image("theirs.png"))

    def compare(self, grid, ours, theirs):
        cells = [(centre(grid, *at), row["biome"]) for at, row in self.cells("map.csv").items()]
        tip = 1 / math.sqrt(3)
        reach = (tip if grid == "hex-flat" else 0.5, tip if grid == "hex" else 0.5)
        low = [min(at[axis] for at, _ in cells) - reach[axis] for axis in (0, 1)]
        size = [max(at[axis] for at, _ in cells) + reach[axis] - low[axis] for axis in (0, 1)]
        for (x, y), biome in cells:
            # Off the centre too, so that a shift of half a cell cannot pass.
            for dx, dy in [(0, 0), (0.3, 0), (-0.3, 0), (0, 0.3), (0, -0.3)]:
                u, v = x + dx - low[0], y + dy - low[1]
                self.assertEqual(nearest_color(ours.at(24 * u, 24 * v)), biome)
                pixel = theirs.at(u / size[0] * theirs.width, v / size[1] * theirs.height)
                self.assertEqual((nearest_color(pixel), pixel[3]), (biome, 255), (x, y))

    def test_data_and_names_stay_as_written(self):
        text = json.dumps(AWKWARD)
        data = f"food = 3, speed = 0.5, wet = true, tags = [1, 'a'], biome = 'own', {text} = {text}"
        self.write("my.toml", f"world.size = [2, 2]\n[biome.a]\ntiles.{text} = 1\ndata = {{{data}}}")
        self.ecotone("generate my.toml -o a&b.tmx -o a&b.tmj")
        wanted = {"biome": "a", "tile": AWKWARD, "food": 3, "speed": 0.5, "wet": True}
        wanted |= {"tags": '[1,"a"]', "data.biome": "own", AWKWARD: AWKWARD}
        for name in ["a&b.tmx", "a&b.tmj"]:
            (tileset,) = self.as_tiled_reads_it(name)["tilesets"]
            self.assertEqual(table(tileset["tiles"][0]["properties"]), wanted)
            self.assertEqual(tileset["image"], f"{name}.png")

    def test_control_characters_leave_the_xml_well_formed(self):
        self.write("my.toml", 'world.size = [2, 2]\nbiome.a.data.note = "a\\u0001b\\uffff"')
        self.ecotone("generate my.toml -o map.tmx")
        note = ElementTree.parse(self.home / "map.tmx").find(".//property[@name='note']")
        self.assertEqual(note.get("value"), "a\ufffdb\ufffd")

    def test_classes_are_layers_and_edges_are_lines(self):
        board = """
            class.cover.wood = { when = "random(2) < 0.5", data = { logs = 2 } }
            class.cover.bare = {}
            edge.road = { shape = "link", when = "y == 5 and from(y) == 5 and x > 3 and x < 6" }
        """
        for grid in GRIDS:
            self.write("my.toml", CONFETTI.replace("GRID", grid) + board)
            self.ecotone("generate my.toml --region 1,3,8x6 -o map.csv -o map.tmx")
            read = self.as_tiled_reads_it("map.tmx")
            layers = {layer["name"]: layer for layer in read["layers"]}
            tiles = {t["id"] + 1: table(t["properties"]) for t in read["tilesets"][0]["tiles"]}
            members = [tiles[gid]["member"] for gid in layers["cover"]["data"]]
            self.assertEqual(members, [row["cover"] for row in self.cells("map.csv").values()])
            self.assertEqual(tiles[layers["cover"]["data"][members.index("wood")]]["logs"], 2)

            self.write("s.toml", "[[event]]\ntick = 0\nadd = 'post'\nalong = [[3, 5], [6, 5]]")
            self.ecotone(
                "simulate my.toml --set source.post={} --scenario s.toml --ticks 1 "
                "--region 1,3,8x6 -o map.tmj"
            )
            layers = {layer["name"]: layer for layer in self.json("map.tmj")["layers"]}
            (road,) = layers["road"]["objects"]
            points = [(road["x"] + p["x"], road["y"] + p["y"]) for p in road["polyline"]]
            ends = sorted((post["x"], post["y"]) for post in layers["Sources"]["objects"])
            self.assertLess(math.dist(min(points), ends[0]), 0.05, grid)
            self.assertLess(math.dist(max(points), ends[-1]), 0.05, grid)

    def test_a_member_whose_cells_are_mountains_has_one_on_its_tile(self):
        self.write("my.toml", """
            world = { size = [2, 1], grid = "square" }
            biome.plain.color = "#00ff00"
            class.relief = { peak = { when = "x == 1", color = "#ff0000" }, flat = {} }
        """)
        for mountains, colors in [("0", {"green", "red"}), ("x", {"green", "grey"})]:
            self.ecotone(f"generate my.toml --set surface.mountains={mountains} -o map.tmx")
            self.tiled("tmxrasterizer", "map.tmx", "theirs.png")
            image = self.image("theirs.png")
            pixels = [image.at(x, y)[:3] for x in range(32, 64) for y in range(32)]
            names = ["grey" if max(p) - min(p) < 60 else nearest_color(p) for p in pixels]
            self.assertEqual({name for name in names if names.count(name) > 40}, colors)

    def test_starts_and_resources_are_objects_on_their_cells(self):
        line = "starts continents --size 96x60 --players 3 --json -o map.tmx -o map.tmj"
        starts = [start["cell"] for start in json.loads(self.ecotone(line))["starts"]]
        for name in ["map.tmx", "map.tmj"]:
            read = self.as_tiled_reads_it(name)
            layers = {layer["name"]: layer for layer in read["layers"]}
            self.assertTrue(any(layers["Rivers"]["data"]))
            self.assertGreater(len(layers["Resources"]["objects"]), 10)
            for item in layers["Starts"]["objects"] + layers["Resources"]["objects"]:
                facts = table(item["properties"])
                x, y = facts["cell_x"], facts["cell_y"]
                self.assertEqual(item["x"], (x + y % 2 / 2 + 0.5) * read["tilewidth"])
                self.assertEqual(item["y"], (0.75 * y + 0.5) * read["tileheight"])
            found = [table(item["properties"]) for item in layers["Starts"]["objects"]]
            self.assertEqual([[facts["cell_x"], facts["cell_y"]] for facts in found], starts)
            self.assertEqual([facts["player"] for facts in found], [0, 1, 2])


if __name__ == "__main__":
    unittest.main()
