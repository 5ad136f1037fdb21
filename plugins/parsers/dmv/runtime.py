"""JAX as the DMV needs it, and afterwards as the user had it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import jax
from jax._src.xla_bridge import backends_are_initialized
from jax.experimental.compilation_cache.compilation_cache import reset_cache
from jax.extend.backend import clear_backends

from relsift.core.run.cache import private_folder

_STARTING = threading.RLock()


@contextmanager
def without_accelerators() -> Iterator[None]:
    """The kernel is many small steps in sequence, which leave nothing for an accelerator to do.

    JAX starts all that it has at once. So if it is not running, it is started on the CPU alone;
    and stopped again, where whoever uses it next may want more.
    """
    with _STARTING:
        if backends_are_initialized():
            yield
            return
        has_more = jax.config.values["jax_platforms"] not in (None, "", "cpu")
        has_more |= any(map(find_spec, ("jax_plugins", "libtpu")))
        try:
            with _configured({"jax_platforms": "cpu"}):
                yield
        finally:
            if has_more:
                clear_backends()  # type: ignore[no-untyped-call]


@contextmanager
def float64_on_cpu() -> Iterator[None]:
    """For the calling thread, with JAX's usual rules for mixing shapes and types."""
    try:
        device = jax.devices("cpu")[0]
    except RuntimeError:  # The caller has started JAX without a CPU, which is slower but works.
        device = jax.devices()[0]
    with (
        jax.enable_x64(),
        jax.default_device(device),
        jax.numpy_rank_promotion("allow"),
        jax.numpy_dtype_promotion("standard"),
    ):
        yield


@contextmanager
def compilations_kept() -> Iterator[None]:
    """Use our own folder as JAX's persistent cache, if it is safe to load code from it."""
    folder = private_folder("xla")
    ours = {
        "jax_compilation_cache_dir": folder and str(folder),
        "jax_persistent_cache_min_compile_time_secs": 0.0,
    }
    try:
        with _configured(ours):
            reset_cache()
            yield
    finally:
        reset_cache()


@contextmanager
def _configured(settings: dict[str, Any]) -> Iterator[None]:
    """Change JAX's settings, and then put the user's back."""

    def apply(values: dict[str, Any]) -> None:
        for name, value in values.items():
            jax.config.update(name, value)  # type: ignore[no-untyped-call]

    theirs = {name: jax.config.values[name] for name in settings}
    apply(settings)
    try:
        yield
    finally:
        apply(theirs)
