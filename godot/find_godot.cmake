# Sets ECOTONE_GODOT: as given, else from the environment's GODOT, else from the PATH.
find_program(ECOTONE_GODOT NAMES $ENV{GODOT} godot4 godot DOC "The Godot 4 editor's program")
if(NOT ECOTONE_GODOT)
  message(FATAL_ERROR "The add-on is built with Godot 4.6 or later. Put it on the PATH, "
    "or name it in the GODOT environment variable or in -DECOTONE_GODOT=...")
endif()
