"""How the plugins' loops are compiled, and where their machine code is kept."""

import hashlib
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys
from numpy.typing import ArrayLike, NDArray

from relsift.core.io.outputs import staged
from relsift.core.run.cache import is_private, private_folder

Unsigned: TypeAlias = NDArray[Any]  # of an unsigned type, with which indexing is faster
Function = TypeVar("Function", bound=Callable[..., object])


def unsigned(values: ArrayLike) -> Unsigned:
    """An array of uint32, as kernels take their indexes."""
    return np.array(values, np.uint32, order="C")


def kernel(function: Function) -> Function:
    """Compile at the first call, keep the machine code on disk, and release the GIL.

    Numba checks no bounds, so a kernel's caller must. Each new combination of argument types
    compiles again, and a read-only array is a type of its own.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = _KernelCache(compiled)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """A function that only kernels call. A way in from Python would take long to compile."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inlined(function: Function) -> Function:
    """A small helper of kernels, compiled into its callers."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """A file for each compilation, named by all that went into it.

    Numba's own cache watches only the kernel's file, and loads from any folder that it can write.
    """

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled

    def load_overload(self, arguments: Any, context: Any) -> Any:
        rtsys.initialize(context)  # `context.refresh()` would also import all that compiling needs.
        if file := self._file(arguments, context.codegen()):
            with suppress(Exception):  # Missing or damaged, it is compiled again.
                stored = serialize.cloudpickle.loads(file.read_bytes())
                return compiler.CompileResult._rebuild(context, *stored)
        if sys.stderr and sys.stderr.isatty():  # Someone is waiting.
            logging.getLogger("relsift").info("compiling, as this is the first use")
        return None

    def save_overload(self, arguments: Any, result: Any) -> None:
        file = self._file(arguments, result.codegen)
        if file and not result.library.has_dynamic_globals:  # Those are this process's addresses.
            with suppress(OSError), staged(file) as draft:
                *stored, environments = result._reduce()
                # Unpickling one imports its module, and most of Numba with that. Few are used.
                used = tuple(each for each in environments if each.consts)
                draft.write_bytes(serialize.dumps((*stored, used)))

    def _file(self, arguments: Any, codegen: Any) -> Path | None:
        function = self._compiled.py_func
        folder = _folder_for(Path(function.__code__.co_filename).parent)
        platform = sys.version, numba.__version__, np.__version__, codegen.magic_tuple()
        inputs = platform, numba.config.BOUNDSCHECK, self._compiled, arguments
        digest = hashlib.sha256("\n".join(_described(inputs, set())).encode()).hexdigest()
        return folder and folder / f"{function.__name__}-{digest[:32]}.nbc"


@cache
def _folder_for(source: Path) -> Path | None:
    """Where the user says, or beside the source, or else in the user's cache."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = Path(chosen, "relsift") if chosen else source / "__pycache__" / "kernels"
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if is_private(folder) and os.access(folder, os.W_OK):
            return folder
    return private_folder("kernels")


def _described(value: Any, seen: set[int]) -> Iterator[str]:
    """All about a value that can change machine code: for a function, all that it uses too."""
    parts: list[Any] = []
    match value:
        case numba.core.dispatcher.Dispatcher():
            parts = [sorted(value.targetoptions.items()), value.py_func]
        case FunctionType():
            yield f"{value.__module__}.{value.__qualname__}"
            if id(value) not in seen:
                seen.add(id(value))
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                parts = [value.__code__, value.__defaults__, cells, *_globals_of(value)]
        case CodeType():  # Without line numbers, which an edit further up would change.
            parts = [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        case numba.types.BaseTuple():
            parts = [getattr(value, "instance_class", None), *value.types]
        case numba.types.Type():
            yield str(value)
        case type():
            yield f"{value.__module__}.{value.__qualname__}"
            parts = [getattr(value, name, None) for name in ("_fields", "_field_defaults")]
            parts += [list(getattr(value, "__members__", {}).values())]
        case np.ndarray():
            parts = [value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()]
        case tuple() | list():
            parts = [getattr(value, "_fields", None) and type(value), *value]
        case frozenset():
            parts = sorted(value, key=repr)
        case _:
            yield getattr(value, "__name__", None) or repr(value)
    yield "("
    for part in parts:
        yield from _described(part, seen)
    yield ")"


def _globals_of(function: FunctionType) -> Iterator[Any]:
    """The globals that a function names, and what it may take from modules among them."""
    names = sorted(set(_names_in(function.__code__)))
    spaces, seen = [function.__globals__], set()
    for space in spaces:
        for value in (space[name] for name in names if name in space):
            if not isinstance(value, ModuleType):
                yield value
            elif value not in seen and value.__name__.partition(".")[0] not in ("numba", "numpy"):
                seen.add(value)
                spaces.append(vars(value))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
