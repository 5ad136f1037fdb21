import os
import subprocess
import sys

import pytest

HELPERS = """
from typing import NamedTuple
from relsift.plugins.shared.compiled import kernel
OFFSET = 10
class Pair(NamedTuple):
    left: int
    right: int
@kernel
def scaled(x):
    return 2 * x
"""
MAIN = """
import helpers
from helpers import scaled
from relsift.plugins.shared.compiled import kernel
@kernel
def total(pair):
    return scaled(pair.left) + helpers.OFFSET
print(total(helpers.Pair(left=1, right=5)), "loaded" if total.stats.cache_hits else "compiled")
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "main.py").write_text(MAIN)

    def call(helpers=HELPERS, **variables):
        (tmp_path / "helpers.py").write_text(helpers)
        inherited = {name: x for name, x in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        environment = inherited | {"RELSIFT_CACHE": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", tmp_path / "main.py"]
        return subprocess.check_output(command, env=environment, text=True).strip()

    return call


def test_a_kernel_compiles_again_just_when_something_that_it_uses_changes(call, tmp_path):
    assert call() == "12 compiled"
    assert call(f"UNUSED = 1\n{HELPERS}", RELSIFT_CACHE=str(tmp_path / "empty")) == "12 loaded"
    assert call(HELPERS.replace("2 * x", "3 * x")) == "13 compiled"
    assert call(HELPERS.replace("= 10", "= 20")) == "22 compiled"
    swapped = HELPERS.replace("left: int\n    right: int", "right: int\n    left: int")
    assert call(swapped) == "12 compiled"


def test_a_read_only_installation_with_no_home_uses_the_cache(call, tmp_path):
    (tmp_path / "__pycache__").touch()  # No folder can be made here, even by root.
    homeless = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    assert [call(**homeless) for _ in range(2)] == ["12 compiled", "12 loaded"]
    assert call(**homeless, RELSIFT_CACHE=os.devnull) == "12 compiled"


def test_code_is_not_loaded_from_a_folder_that_others_can_write(call, tmp_path):
    call()
    (tmp_path / "__pycache__/kernels").chmod(0o777)
    assert call() == "12 compiled"
    (tmp_path / "cache/kernels").chmod(0o770)
    assert call() == "12 compiled"
