"""From `KEY=VALUE` overrides to a checked configuration, through Hydra."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Annotated, Any

import hydra
import msgspec
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from relsift.core import Corpus, Plugin, UserError, installed
from relsift.core.choice import Choice
from relsift.core.io.inputs import Input, Inputs
from relsift.core.io.sources import AnyPath
from relsift.core.model.store import FROM_TABLES, TABLES
from relsift.core.registry import ANNOTATORS, STAGES
from relsift.core.run.cache import NO_CACHE, Cache, private_folder
from relsift.core.run.preparer import Preparer
from relsift.core.run.stages import Stage
from relsift.plugins.shared.answers import Answer, described_in, read_answers
from relsift.plugins.shared.descriptions import Description
from relsift.plugins.shared.inputs import open_inputs

SHARED = ("language", "dates", *FROM_TABLES)
"""Settings of the whole run, which each plugin with a setting of the same name follows."""
_SWEEPER_PARAMS = "hydra.sweeper.params."


_LATER_GROUPS = {group: {"name": "none"} for group in ("linker", "status", "teacher")}
"""What stands for the groups that a run of 0.1.0 did not have."""


class _Data(msgspec.Struct):
    path: str | None
    format: str | None
    text_column: str | None = None
    id_column: str | None = None


class _Schema(msgspec.Struct):
    data: _Data
    relations: str | None
    answers: str | None
    facts: str | None
    names: str | None
    encoding: str | None
    language: str
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
    questions: Annotated[int, msgspec.Meta(ge=0)]
    cache: bool
    cache_gigabytes: Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class _Node(msgspec.Struct):
    name: str
    then: dict[str, dict[str, Any]] = {}


_Nodes = msgspec.defstruct("_Nodes", [(group, _Node) for group in STAGES])


@dataclass(frozen=True)
class Config:
    """A composed configuration, as plain data."""

    values: dict[str, Any]

    @classmethod
    def of(cls, composed: DictConfig, paths: Mapping[str, AnyPath | None]) -> Config:
        """Paths are set here and not through Hydra, which gives meaning to their characters."""
        with explained():
            values: Any = OmegaConf.to_container(composed, resolve=True)
        for key, path in paths.items():
            if path is not None and key == "data":
                reading = {k: x for k, x in values["data"].items() if k in _Data.__struct_fields__}
                values["data"] = reading | {"path": str(path)}
            elif path is not None:
                values[key] = str(path)
        if fault := fault_in(values):
            raise UserError(f"bad setting: {fault}", "Correct the override.")
        return cls(values)

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def table(self, key: str) -> Path | None:
        """The path of one of the `TABLES`, if it is given."""
        return Path(path).expanduser() if (path := self.values.get(key)) else None

    @cached_property
    def answers(self) -> list[Answer]:
        return read_answers(path) if (path := self.table("answers")) else []

    @cached_property
    def descriptions(self) -> list[Description]:
        return described_in(self.table("relations"), self.answers)

    @cached_property
    def shared(self) -> dict[str, Any]:
        """The settings of the whole run that plugins follow.

        They get no more of the answers than concerns them, or each answer would void their cache.
        """
        names = [(each.head, each.head_type) for each in self.answers if each.kind == "name"]
        taught = {"described_relations": self.descriptions, "corrected_names": names}
        given = {key: self[key] for key in SHARED if key in self.values}
        return given | {key: msgspec.to_builtins(value) for key, value in taught.items()}

    @cached_property
    def choices(self) -> dict[str, Choice]:
        return self._chosen(self.shared)

    def _chosen(self, shared: Mapping[str, Any]) -> dict[str, Choice]:
        return {
            group: installed().choose(group, (_LATER_GROUPS | self.values)[group], shared)
            for group in STAGES
        }

    @cached_property
    def paths(self) -> dict[tuple[str, ...], Path]:
        """The files and folders that the settings name, each under its keys in `values`."""
        named: dict[tuple[str, ...], Any] = {(key,): self.values.get(key) for key in TABLES}
        named["data", "path"] = self["data"]["path"]
        for group, first in self._chosen({}).items():  # No table is read, as none may be there.
            for choice in (first, *first.then):
                keys = (group,) if choice is first else (group, "then", choice.plugin.name)
                for name in choice.values.keys() - SHARED:
                    if isinstance(value := getattr(choice.settings, name), Path):
                        named[*keys, name] = value
        return {keys: Path(path).expanduser() for keys, path in named.items() if path}

    @property
    def paths_apart(self) -> list[Path]:
        """Those that are not the data, and so no documents even if they lie among them."""
        return [path for keys, path in self.paths.items() if keys[0] not in ("data", "evaluator")]

    def starting_at(self, base: Path) -> Config:
        """The same configuration, with its relative paths starting at another folder."""
        values = copy.deepcopy(self.values)
        for (*parents, name), path in self.paths.items():
            reduce(dict.__getitem__, parents, values)[name] = str(base / path)
        return Config(values)

    @cached_property
    def cache(self) -> Cache:
        size = int(self["cache_gigabytes"] * 2**30)
        return Cache(private_folder("stages"), size) if self["cache"] else NO_CACHE

    @cached_property
    def untrained_preparer(self) -> Preparer:
        """The annotators that extraction needs, as they are before they have seen any text."""
        return Preparer(
            {
                group: Stage(self.choices[group])
                for group in ("tokenizer", "entities", "linker", "status")
            }
        )

    def preparer(self, text: Corpus) -> Preparer:
        """The chosen annotators and parser, which learn from `text` when first used."""
        return Preparer.learning(self.choices, text, self["seed"], self.cache)

    def inputs(self, items: Sequence[Input]) -> Inputs:
        """Files and folders, to be read in this configuration's format and language."""
        data, tokenizer = self["data"], self.untrained_preparer.tokenize
        return open_inputs(items, data["format"], self.paths_apart, tokenizer, data)


def fault_in(values: dict[str, Any]) -> str:
    """What is wrong with the form of a configuration, if anything. Plugins check their own."""
    try:
        msgspec.convert(values, _Schema)
        msgspec.convert(_LATER_GROUPS | values, _Nodes)
    except msgspec.ValidationError as error:
        return str(error).replace("`$.", "`")
    return ""


def compose(overrides: Sequence[str] = (), **paths: AnyPath | None) -> Config:
    """The default configuration with overrides, and with paths for `data`, `facts` or `names`."""
    with hydra_session():
        composed = hydra.compose("config", checked(overrides), return_hydra_config=True)
        if composed.hydra.mode == RunMode.MULTIRUN:
            raise UserError("this configuration is a sweep", "Add -m.")
        settings = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
        return Config.of(settings, paths)


def overrides_of(settings: Mapping[str, Any], sweep: bool = False) -> list[str]:
    """Keyword arguments as overrides. If `sweep`, a list gives the values to sweep.

    >>> overrides_of({"parser": "dmv", "pattern.min_support": 2})
    ['parser=dmv', 'pattern.min_support=2']
    """

    def spelled(value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"[{','.join(map(spelled, value))}]"
        if value is None or isinstance(value, int | float):
            return "null" if value is None else str(value)
        return str(value) if re.fullmatch(r"[a-z]\w*", str(value)) else _quoted(str(value))

    return [
        f"{key}={spelled(value)[1:-1] if sweep and isinstance(value, list) else spelled(value)}"
        for key, value in settings.items()
    ]


def checked(overrides: Sequence[str], sweep: bool = False) -> list[str]:
    """The overrides, with quotes where Hydra would misread a value, and no unknown plugin."""
    result = []
    for override in overrides:
        key, equals, value = override.partition("=")
        if re.search("[\ud800-\udfff]", override):  # So Python passes on the shell's bad bytes.
            raise UserError(f"{override!a} is not UTF-8", "Type it again.")
        if not equals and not key.startswith("~"):
            remedy = "Give a setting as KEY=VALUE, and the input with --data."
            raise UserError(f"'{override}' is not a setting", remedy)
        if key.lstrip("+").startswith(_SWEEPER_PARAMS):  # A sweep, as a config file would give it.
            key, value = key.partition(_SWEEPER_PARAMS)[2], value.strip("'\"")
            if any(other.partition("=")[0] == key for other in overrides):
                continue
            override = f"{key}={value}"
        if key.lstrip("+") == "experiment":  # Hydra takes no null for a group's option.
            key, value = "experiment", re.sub(r"(?i)(?<![^,(])(null|none)(?![^,)])", "none", value)
            override = f"{key}={value}"
        is_file = "." in value and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111, PTH113
        if is_file or not _parses(override):
            override = f"{key}={_quoted(value)}"
        with explained():
            parsed = OverridesParser.create().parse_overrides([override])[0]
        swept = parsed.is_sweep_override()
        if swept and not sweep:
            raise UserError(f"'{override}' gives several values", "Add -m to sweep them.")
        if key in STAGES and isinstance(glob := parsed.value(), Glob):
            # Hydra's own list also has the aliases and the chains that are stored here.
            if not (names := glob.filter(list(installed().options(key)))):
                raise UserError(f"no {key} matches {value}", "`relsift plugins` lists them.")
            override = f"{key}=choice({','.join(names)})"
        elif key in STAGES:
            with explained():
                for name in parsed.sweep_string_iterator() if swept else [parsed.value()]:
                    _store_option(key, str(name))
        result.append(override)
    return result


def swept_keys(overrides: Sequence[str]) -> list[str]:
    """The settings that are given several values."""
    parsed = OverridesParser.create().parse_overrides(list(overrides))
    return [override.get_key_element() for override in parsed if override.is_sweep_override()]


@contextmanager
def hydra_session() -> Iterator[Any]:
    """Hydra, set up for relsift. That of a program which calls relsift is put back afterwards."""
    store_options()
    outer, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with explained(), hydra.initialize_config_module("relsift.conf", version_base="1.3"):
            yield GlobalHydra.instance().hydra
    finally:
        GlobalHydra.instance().hydra = outer


def store_options() -> None:
    """Make each plugin a Hydra option, with the defaults of its settings class."""
    store, nodes = ConfigStore.instance(), {}
    for group in STAGES:
        for name, plugin in installed().options(group).items():
            nodes[group, name] = {"name": name, **_defaults(plugin)}
            store.store(name, nodes[group, name], group, provider="relsift")
    for name, plugin in installed().options("pattern").items():
        node = nodes.get(("scorer", plugin.scorer or "precision"), {"name": plugin.scorer})
        store.store(f"for_{name}", node, "scorer", provider="relsift")
        status = nodes["status", "none" if plugin.scorer == "precision" else "cues"]
        store.store(f"for_{name}", status, "status", provider="relsift")
    store.store("none", {}, "experiment", "_global_", "relsift")


@contextmanager
def explained() -> Iterator[None]:
    """Turn Hydra's complaints about overrides into one line."""
    try:
        yield
    except MissingConfigException as error:
        group, _, name = (error.missing_cfg_file or "").rpartition("/")
        choices = ", ".join(error.options or [])
        raise UserError(f"there is no {group} '{name}'", f"Choose from: {choices}.") from None
    except RecursionError:
        raise UserError("a setting is nested too deeply", "Correct the override.") from None
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        problem = str(error).partition("\n")[0]
        if unknown := re.match("Could not override '(.*?)'", problem):
            problem = f"there is no setting '{unknown[1]}' with the plugins chosen"
        raise UserError(problem, "`relsift plugins` lists the options and settings.") from error


def _store_option(group: str, option: str) -> None:
    """Check that an option exists. One that chains annotators, like `names+spacy`, is made here."""
    names = option.split("+") if group in ANNOTATORS else [option]
    first, *later = (installed().plugin(group, name) for name in names)
    if later:
        then = {plugin.name: _defaults(plugin) for plugin in later}
        node = {"name": first.name, **_defaults(first), "then": then}
        ConfigStore.instance().store(option, node, group, provider="relsift")


def _defaults(plugin: Plugin) -> dict[str, Any]:
    values = Choice("", plugin, plugin.settings and plugin.settings()).values
    return {key: value for key, value in values.items() if key not in SHARED}


def _parses(override: str) -> bool:
    with explained():
        try:
            OverridesParser.create().parse_overrides([override])
        except HydraException:
            return False
    return True


def _quoted(text: str) -> str:
    """OmegaConf halves the backslashes before `${`, and an odd one keeps that from being read."""
    literal = re.sub(r"(?<!\\)(\\*)\$\{", r"\1\1\\${", text)
    return QuotedString(literal, Quote.single).with_quotes()
