"""Height maps, splat maps and contact sheets, by ImageMagick and plain arithmetic."""

import os
import struct
import subprocess
import unittest

from folder import GRIDS, ROW, InFolder

ODD_ROW, ODD_COLUMN = "(y - 2 * floor(y / 2))", "(x - 2 * floor(x / 2))"
TRUE_POSITION = {
    "hex": (f"x + {ODD_ROW} / 2", f"y * {ROW}"),
    "hex-flat": (f"x * {ROW}", f"y + {ODD_COLUMN} / 2"),
    "square": ("x", "y"),
}
HILLS = """
world = { size = [14, 9], grid = "square" }
noise.hills.wavelength = 5
surface.height = "7 * hills"
biome.high.when = "hills > 0"
biome.low = {}
""" + "".join(f'material.m{i}.weight = "random({i})"\n' for i in range(6))


class Rasters(InFolder):
    def r16(self, name):
        """Each pixel's position and value, by the file's description."""
        about = self.json(f"{name}.json")
        width, low, high = about["width"], about["min"], about["max"]
        steps = struct.unpack(f"<{width * about['height']}H", (self.home / name).read_bytes())
        (left, top), (dx, dy) = about["origin"], about["spacing"]
        return [
            (left + i % width * dx, top + i // width * dy, low + (high - low) * step / 65535)
            for i, step in enumerate(steps)
        ]

    def test_a_plane_stays_a_plane_on_every_grid(self):
        for grid in GRIDS:
            east, south = TRUE_POSITION[grid]
            self.write(
                "plane.toml",
                f'world = {{ size = "infinite", grid = "{grid}" }}\n'
                f'surface.height = "2 * ({east}) - 3 * ({south})"\n[biome.only]',
            )
            for size in ["", "--cell-pixels 5", "--pixels 33x17"]:
                with self.subTest(grid=grid, size=size):
                    self.ecotone(f"generate plane.toml --region=-3,5,11x8 {size} -o map.r16")
                    for x, y, height in self.r16("map.r16"):
                        self.assertAlmostEqual(height, 2 * x - 3 * y, delta=0.001)
                    if "--pixels" not in size:
                        self.assertAlmostEqual(*self.json("map.r16.json")["spacing"])

    def test_squares_are_pixel_for_cell_in_both_16_bit_formats(self):
        self.write("hills.toml", HILLS)
        self.ecotone("generate hills.toml -o map.csv -o map.r16 --png16 map.png")
        heights = [float(row["height"]) for row in self.cells("map.csv").values()]
        about = self.json("map.png.json")
        self.assertEqual(about, self.json("map.r16.json"))
        self.assertAlmostEqual(about["min"], min(heights), 5)
        self.assertAlmostEqual(about["max"], max(heights), 5)
        half_step = (about["max"] - about["min"]) / 65535 / 2
        for (_, _, found), wanted in zip(self.r16("map.r16"), heights, strict=True):
            self.assertAlmostEqual(found, wanted, delta=1.01 * half_step)
        steps = struct.unpack("<126H", (self.home / "map.r16").read_bytes())
        self.assertEqual(self.image("map.png", 16).values[::4], list(steps))

    def test_any_value_in_a_given_range_and_biomes_by_index(self):
        self.write("hills.toml", HILLS)
        self.ecotone("generate hills.toml --layer x --range=2,7 -o x.r16")
        for x, _, value in self.r16("x.r16"):
            self.assertAlmostEqual(value, min(max(x, 2), 7))
        self.ecotone("generate hills.toml --layer biome -o biome.r16 -o map.csv")
        names = self.json("biome.r16.json")["biomes"]
        found = [names[round(value)] for _, _, value in self.r16("biome.r16")]
        self.assertEqual(found, [row["biome"] for row in self.cells("map.csv").values()])

    def assert_tiles_fit(self, world, left):
        """Two tiles that share a column have one range, the same steps there, and every value."""
        for name, x in [("west", left), ("east", left + 20)]:
            outputs = f"-o {name}.r16 --png16 {name}.png -o {name}.exr -o {name}.csv"
            self.ecotone(f"generate {world} --region={x},3,21x12 {outputs}")
        names = ["west.r16", "east.r16", "west.png", "east.png"]
        ranges = {(about["min"], about["max"]) for about in (self.json(f"{n}.json") for n in names)}
        self.assertEqual(len(ranges), 1)
        self.assertNotEqual(self.json("west.exr.json")["min"], self.json("east.exr.json")["min"])
        west, east = self.image("west.png", 16), self.image("east.png", 16)
        self.assertEqual([west.at(20, y) for y in range(12)], [east.at(0, y) for y in range(12)])
        low, high = ranges.pop()
        for name in ["west", "east"]:
            rows = self.cells(f"{name}.csv").values()
            for (_, _, found), row in zip(self.r16(f"{name}.r16"), rows, strict=True):
                self.assertAlmostEqual(found, float(row["height"]), delta=(high - low) / 130_000)
        return low, high

    def test_tiles_of_a_finite_world_share_the_range_of_the_map(self):
        self.write("hills.toml", HILLS)
        found = self.assert_tiles_fit("hills.toml --size 90x40", 7)
        self.ecotone("generate hills.toml --size 90x40 -o map.csv")
        heights = [float(row["height"]) for row in self.cells("map.csv").values()]
        self.assertAlmostEqual(found[0], min(heights), 5)
        self.assertAlmostEqual(found[1], max(heights), 5)

    def test_tiles_of_an_infinite_world_share_the_range_of_its_formulas(self):
        self.write("hills.toml", HILLS)
        self.write(
            "open.toml",
            "extends = 'hills.toml'\nworld.size = 'infinite'\nnoise.hills.wavelength = 90\n"
            "fields.ground = '7 * hills'\nsurface.height = 'ground'",
        )
        self.assertEqual(self.assert_tiles_fit("open.toml", -20), (-7, 7))
        self.assertEqual(self.assert_tiles_fit("open.toml", 5_000_000), (-7, 7))
        self.write("raise.toml", "[[event]]\ntick = 0\nedit = 'ground'\nat = [905, 8]\namount = 50")
        self.ecotone("simulate open.toml --scenario raise.toml --ticks 1 -o raised.ecotone")
        self.assertEqual(self.assert_tiles_fit("raised.ecotone", 900), (-7, 57))

    def test_a_value_with_no_bounds_is_warned_of(self):
        line = [os.environ["ECOTONE"], *"generate endless --region 0,0,9x9 -o a.r16".split()]
        for more, warns in [("", False), ("--layer x", True), ("--layer x --range 0,9", False)]:
            done = subprocess.run(line + more.split(), cwd=self.home, capture_output=True, check=True)
            self.assertEqual(b"its own range" in done.stderr, warns, more)

    def test_an_export_comes_back_as_an_input(self):
        self.write("hills.toml", HILLS)
        self.ecotone("generate hills.toml -o map.csv -o map.exr -o map.r16 --png16 map.png")
        inputs = "".join(f"input.{kind}.file = 'map.{kind}'\n" for kind in ["exr", "r16", "png"])
        self.write("back.toml", f"extends = 'hills.toml'\n{inputs}")
        self.ecotone("generate back.toml -o back.csv")
        for row in self.cells("back.csv").values():
            self.assertEqual(row["exr"], row["height"])
            for kind in ["r16", "png"]:
                self.assertAlmostEqual(float(row[kind]), float(row["height"]), delta=0.0002)

    def test_splat_maps_hold_each_cells_weights(self):
        self.write("hills.toml", HILLS)
        self.ecotone("generate hills.toml -o map.csv --splat splat.png")
        maps = self.json("splat.png.json")["maps"]
        self.assertEqual([entry["file"] for entry in maps], ["splat.png", "splat_2.png"])
        names = [name for entry in maps for name in entry["materials"]]
        first, second = (self.image(entry["file"]) for entry in maps)
        for (x, y), row in self.cells("map.csv").items():
            amounts = first.at(x, y) + second.at(x, y)
            self.assertEqual(sum(amounts), 255)
            wanted = {row[f"material_{k}"]: float(row[f"weight_{k}"]) for k in "123"}
            for name, amount in zip(names, amounts):
                self.assertAlmostEqual(amount, 255 * wanted.get(name, 0), delta=1.001)

    def test_a_contact_sheet_holds_each_seeds_own_picture(self):
        self.write("hills.toml", HILLS)
        self.ecotone("generate hills.toml --cell-pixels 8 --seeds 7..11 -o sheet.png")
        sheet = self.image("sheet.png")
        across, down = (sheet.width - 112) // 2, sheet.height // 2
        for i in range(5):
            self.ecotone(f"generate hills.toml --cell-pixels 8 --seed {7 + i} -o one.png")
            crop = f"112x72+{i % 3 * across}+{(i // 3 + 1) * down - 72}"
            self.call("convert", "sheet.png", "-crop", crop, "+repage", "part.png")
            self.assertTrue(self.image("part.png").values == self.image("one.png").values, i)


if __name__ == "__main__":
    unittest.main()
