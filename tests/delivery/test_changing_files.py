import os
from pathlib import PurePosixPath

import pytest

from hccl_build.delivery.writers.archive import Archiver
from hccl_build.delivery.writers.members import Content, File
from hccl_build.delivery.writers.tree import write_tree
from hccl_build.diagnostics import UserError


@pytest.mark.parametrize("new", [b"after!", b"longer than before"])
@pytest.mark.parametrize("write", [write_tree, lambda members, _: list(Archiver().tar(members))])
def test_a_file_that_changes_after_it_was_hashed_does_not_ship(tmp_path, write, new):
    path = tmp_path / "lib.so"
    path.write_bytes(b"before")
    os.utime(path, (0, 0))
    content = Content(path)
    assert content.sha256
    path.write_bytes(new)

    with pytest.raises(UserError, match="changed while it was being packaged"):
        write([File(PurePosixPath("lib.so"), content)], tmp_path / "tree")
