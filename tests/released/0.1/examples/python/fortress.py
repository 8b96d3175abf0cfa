"""Builds a fortress through the C API, and counts the biomes around it.

usage: fortress.py PATH_TO_libecotone_c.so
"""

import ctypes
import sys
from collections import Counter
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint8, c_uint64, c_void_p

EVENT_ADD = 1
LIST_BIOMES = 0


class Cell(ctypes.Structure):
    _fields_ = [("x", c_int32), ("y", c_int32)]


class Region(ctypes.Structure):
    _fields_ = [("x", c_int32), ("y", c_int32), ("width", c_int32), ("height", c_int32)]


class Event(ctypes.Structure):
    """A struct may stop early: the fields that it lacks count as zero."""

    _fields_ = [
        ("struct_size", c_size_t),
        ("type", c_int32),
        ("has_tick", c_int32),
        ("tick", c_uint64),
        ("name", c_char_p),
        ("id", c_char_p),
        ("at", Cell),
    ]


library = ctypes.CDLL(sys.argv[1])
library.ecotone_error_message.restype = c_char_p


def call(name: str, *arguments: object) -> None:
    if library[f"ecotone_{name}"](*arguments) != 0:
        raise RuntimeError(library.ecotone_error_message().decode())


recipe, world = c_void_p(), c_void_p()
call("recipe_parse", b"extends = 'living'\nworld.seed = 7", None, None, byref(recipe))
call("world_create", recipe, None, byref(world))
build = Event(ctypes.sizeof(Event), EVENT_ADD, name=b"fortress", at=Cell(10, 12))
call("queue_event", world, byref(build), None, c_size_t(0))
call("step", world, c_uint64(100), None)

names, count = (c_char_p * 255)(), c_size_t()
call("recipe_get_names", recipe, LIST_BIOMES, names, c_size_t(len(names)), byref(count))
biomes = (c_uint8 * (24 * 24))()
call("read_biomes", world, Region(0, 0, 24, 24), biomes, c_size_t(len(biomes)))
for biome, cells in Counter(bytes(biomes)).most_common():
    print(cells, (names[biome] or b"").decode())

library.ecotone_world_free(world)
library.ecotone_recipe_free(recipe)
