"""Work on a Ray cluster, or on a private Ray of this machine."""

import hashlib
import importlib.util
import logging
import os
import pickle
import secrets
import site
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from relsift.core import UserError
from relsift.core.io.decoding import ENCODING

Item = TypeVar("Item")
Result = TypeVar("Result")

LOCAL = "local"
RETRIES = 5
_HOMES = ("HOME", "USERPROFILE")  # Windows reads the second.

_unpacked: dict[bytes, Any] = {}  # In a worker: the job that it last ran.


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """The `ray` module, joined to the cluster at `address` unless the caller has joined one."""
    if not importlib.util.find_spec("ray"):
        raise UserError("Ray is not installed", 'In the checkout, run: pip install ".[ray]"')
    quiet = {"log_to_driver": False, "logging_level": logging.ERROR}
    environment = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == LOCAL:
        environment["RAY_AUTH_TOKEN"] = secrets.token_hex()
    with _environment(environment), tempfile.TemporaryDirectory() as home, _explained():
        import ray

        if ray.is_initialized():
            yield ray
            return
        try:
            if address == LOCAL:
                _start_private(ray, Path(home), quiet)
            else:
                ray.init(address, **quiet)
        except (ConnectionError, ValueError) as error:
            problem = f"no Ray cluster answers at {address}: {error}"
            raise UserError(problem, f"Start one, or give the address '{LOCAL}'.") from None
        try:
            yield ray
        finally:
            ray.shutdown()


def in_order_on_ray(
    work: Callable[[Item], Result], items: Iterable[Item], address: str
) -> Iterator[Result]:
    """Like `map`. Ray repeats a task whose worker dies, and each result is yielded once."""
    with connected(address) as ray:
        # Sent as bytes: arrays that Ray shares are read-only, and kernels would compile again.
        packed = ray.cloudpickle.dumps((work, ENCODING.get()))
        job = hashlib.sha256(packed).digest(), ray.put(packed)
        task = ray.remote(max_retries=RETRIES)(_run)
        window = 2 * int(ray.cluster_resources().get("CPU", 1))
        pending: deque[Any] = deque()

        def collect() -> Any:
            outcome = ray.get(pending.popleft())
            if isinstance(outcome, UserError):
                raise outcome
            return outcome

        for item in items:
            pending.append(task.remote(*job, ray.cloudpickle.dumps(item)))
            if len(pending) > window:
                yield collect()
        while pending:
            yield collect()


def _run(key: bytes, work: bytes, item: bytes) -> Any:
    if key not in _unpacked:
        _unpacked.clear()
        _unpacked[key] = pickle.loads(work)
    function, encoding = _unpacked[key]
    ENCODING.set(encoding)
    try:
        return function(pickle.loads(item))
    except UserError as error:
        return error  # Raised, it would reach the user inside a traceback.


def _start_private(ray: Any, home: Path, options: dict[str, Any]) -> None:
    """A Ray that listens on loopback alone, and asks nothing of any other host."""
    # Even with usage reporting off, Ray asks cloud metadata services where it is running, unless
    # it finds this file in its home folder. The workers get the real home back.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    workers = {"env_vars": dict.fromkeys(_HOMES, str(Path.home()))}
    daemons = dict.fromkeys(_HOMES, str(home)) | {"PYTHONUSERBASE": site.getuserbase()}
    constants = ray._private.ray_constants
    enabled, constants.ENABLE_RAY_CLUSTER = constants.ENABLE_RAY_CLUSTER, False
    try:
        with _environment(daemons | {constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}):
            ray.init(LOCAL, include_dashboard=False, runtime_env=workers, **options)
    finally:
        constants.ENABLE_RAY_CLUSTER = enabled


@contextmanager
def _explained() -> Iterator[None]:
    """Turn the cluster's own failures into one message. An error in a task stays as it is."""
    from ray import exceptions

    try:
        yield
    except exceptions.RayError as error:
        cause = error.cause if isinstance(error, exceptions.RayTaskError) else error
        if not isinstance(cause, exceptions.RayError):
            raise
        said = str(cause).strip().partition("\n")[0]
        memory = isinstance(cause, exceptions.OutOfMemoryError | exceptions.WorkerCrashedError)
        remedy = "Give the workers more memory." if memory else "Check the cluster, and try again."
        raise UserError(f"Ray failed with {type(cause).__name__}: {said}", remedy) from None


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = os.environ.copy()
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
