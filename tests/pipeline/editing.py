"""Runs hccl-build, and saves a file just before a stage's work begins.

usage: editing.py STAGE TURN NEW FILE COMMAND...
"""

import shutil
import sys
from itertools import count

from hccl_build.cli import main
from hccl_build.cli.terminal import Terminal

stage, turn, new, file, *command = sys.argv[1:]
turns = count(1)
show_progress = Terminal.progress


def progress(terminal, label):
    if label == stage and next(turns) == int(turn):
        shutil.copyfile(new, file)
    return show_progress(terminal, label)


Terminal.progress = progress
main(command)
