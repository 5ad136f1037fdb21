"""An installation in unusual surroundings."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import relsift

RUN = "run", "parser=dmv", "pattern=surface"


def relsift_with(*arguments, **variables):
    inherited = {name: x for name, x in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-m", "relsift", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def copy(tmp_path):
    """An installation of its own, in which nothing is compiled yet."""
    from relsift import conf, core, plugins

    for package in (relsift, conf, core, plugins):
        shutil.copytree(
            Path(package.__file__).parent,
            tmp_path.joinpath("site", *package.__name__.split(".")),
            ignore=shutil.ignore_patterns("__pycache__"),
            dirs_exist_ok=True,
        )
    return tmp_path / "site"


def test_a_read_only_installation_with_no_home(copy, tmp_path):
    for package in list(copy.rglob("__init__.py")):
        package.with_name("__pycache__").touch()  # No folder can be made here, even by root.
    (tmp_path / "a.conllu").write_text("1\tBo\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n")
    homeless = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull, "RELSIFT_CACHE": tmp_path / "c"}
    command = "parse", tmp_path / "a.conllu", "parser=dmv"
    assert "0\troot" in relsift_with(*command, PYTHONPATH=copy, **homeless).stdout


def test_an_edit_to_a_kernel_reaches_its_callers_in_other_files(copy, tmp_path):
    (module,) = copy.rglob("compiled.py")
    kernel = f"from {'.'.join(module.relative_to(copy).with_suffix('').parts)} import kernel\n"
    main = f"from inner import one\n{kernel}@kernel\ndef outer(): return one()\nprint(outer())"
    (tmp_path / "main.py").write_text(main)
    for number in ("1", "22"):
        (tmp_path / "inner.py").write_text(f"{kernel}@kernel\ndef one(): return {number}")
        said = subprocess.check_output([sys.executable, "-B", tmp_path / "main.py"], text=True)
        assert said.strip() == number


def test_jax_may_be_told_to_use_only_an_accelerator():
    done = relsift_with(*RUN, "cache=false", JAX_PLATFORMS="cuda")
    assert done.stdout == relsift_with(*RUN).stdout


def test_the_dmv_starts_no_accelerator_and_leaves_it_to_the_next_user(tmp_path):
    (tmp_path / "jax_plugins").mkdir()
    (tmp_path / "jax_plugins" / "pretend.py").write_text(
        "from jax.extend.backend import register_backend_factory\n"
        "def initialize():\n"
        "    register_backend_factory('pretend', lambda: print('started'), fail_quietly=True)\n"
    )
    code = "import relsift, jax; relsift.run(None, 'parser=dmv', 'pattern=surface', 'cache=false')"
    command = [sys.executable, "-c", f"{code}; print('learned'); jax.devices()"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "JAX_PLATFORMS": ""}
    assert subprocess.check_output(command, env=environment).split() == [b"learned", b"started"]


@pytest.mark.parametrize("mode", [0o777, 0o700], ids=["shared", "private"])
def test_nothing_in_the_stage_cache_is_run(tmp_path, monkeypatch, mode):
    class Trace:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    monkeypatch.setenv("RELSIFT_CACHE", str(tmp_path / "cache"))
    clean = relsift.run(parser="ncmi_mst", pattern="surface").headline
    stages = tmp_path / "cache" / "stages"
    entries = [file for file in stages.rglob("*") if file.is_file()]
    assert entries
    for entry in entries:
        entry.write_bytes(pickle.dumps(Trace()))
    stages.chmod(mode)
    assert relsift.run(parser="ncmi_mst", pattern="surface").headline == clean
    assert not (tmp_path / "ran").exists()


def test_a_run_neither_reads_nor_fills_a_cache_that_others_can_write(tmp_path):
    tmp_path.chmod(0o777)
    done = relsift_with(*RUN, RELSIFT_CACHE=tmp_path)
    assert not list(tmp_path.iterdir())
    assert done.stderr.count("the cache is not used") == 1
