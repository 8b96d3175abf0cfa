"""A compiler launcher that copies an object file from the build in ECOTONE_BUILD, if that has it."""

import os
import shutil
import sys
from pathlib import Path

command = sys.argv[1:]
wanted = command[command.index("-o") + 1]
built = Path(os.environ["ECOTONE_BUILD"], wanted)
# The one file that differs between the two builds is always compiled.
if built.is_file() and "import" not in wanted:
    shutil.copy(built, wanted)
else:
    os.execvp(command[0], command)
