"""`relsift export`: a model to share, without the user's sentences, facts and listed names."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain, filterfalse, repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from relsift.core import UserError
from relsift.core.choice import Choice
from relsift.core.data.columns import strings
from relsift.core.io.outputs import scratch_in
from relsift.core.io.sources import AnyPath, files_under
from relsift.core.model.classes import (
    CLASS_NAME,
    Classes,
    class_name,
    classes_in,
    names_in,
    naming_words,
)
from relsift.core.model.model import Model
from relsift.core.run.preparer import Preparer
from relsift.models.folder import PATTERNS, save_model
from relsift.models.opening import model_folder, open_model
from relsift.models.private_words import PrivateWords
from relsift.plugins.patterns.classes import is_shipped

NOTICE = "README.md"
_LOST = "Names that the recogniser misses, such as terms in lower case, now need `--names`."


@dataclass(frozen=True)
class Export:
    """What an exported model lacks, and what it still holds of the user's data."""

    folder: Path
    removed: list[str]
    held: list[str]

    def __str__(self) -> str:
        lists = {"Left out": self.removed, "It still holds": self.held}
        parts = (
            f"{title}:\n" + "".join(f"- {x}\n" for x in items) for title, items in lists.items()
        )
        return "\n".join([*parts, _LOST])


def export(model: AnyPath, *, output: AnyPath) -> Export:
    """Write a copy of a model that holds none of the user's sentences, facts or listed names.

    Args:
        model: A model's or a run's folder.
        output: A folder that is not there yet, or is empty.
    """
    if not isinstance(model, str | Path):
        raise TypeError(f"export takes the path of a model's folder, not {type(model).__name__}")
    target, loaded = Path(output).expanduser(), open_model(model)
    if not (home := model_folder(model)):
        raise UserError("this is a bare pattern file", "Delete its column 'example'.", model)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UserError("this is not an empty folder", "Name a new one with -o.", target)
    if target.resolve().is_relative_to(home.resolve()):
        raise UserError("this is within the model", "Name a folder outside it.", target)
    known = loaded.preparer.knowledge()
    facts, names = list(known.facts), {*known.names, *chain.from_iterable(known.aliases)} - {""}
    names |= {name for each in loaded.rejected for name in (each.head, each.tail)}
    private = PrivateWords(names, (name for head, _, tail in facts for name in (head, tail)))
    shared = _without_private_rules(loaded, private)
    stages, held, unchecked = loaded.preparer.stages, list[str](), list[str]()
    for group, stage in stages.items():
        with stage.choice.naming_crashes():
            phrases = stage.fitted.forget(private)
        held += phrases or ()
        unchecked += [group] * (phrases is None)
        stage.choice = _public(stage.choice, private)
    shared = replace(shared, preparer=Preparer(stages), learned_from=(), rejected=())

    kept, dropped = len(shared.weights.rules), len(loaded.weights.rules) - len(shared.weights.rules)
    removed = [
        f"{len(facts):,} facts, all listed names, the patterns' examples, and the tables' digests",
        f"{dropped:,} patterns that spell a listed name, or a rare word of one",
    ]
    if loaded.weights.classes:
        removed.append("such words in the word classes, and all rare words in the shipped classes")
    if loaded.rejected:
        removed.append(f"{len(loaded.rejected):,} rejected facts, which it may report again")
    patterns = (
        f"{kept:,} patterns, with their weights and counts. They have words of your text, and may "
        f"have names that no table lists: read {PATTERNS}"
    )
    held = [patterns, "the names of your relations and types, and the run's settings", *held]
    with scratch_in(target.resolve().parent) as scratch:
        save_model(shared, draft := scratch / "model")
        for group in unchecked:
            held += _checked(draft / group, stages[group].choice, private)
        result = Export(target, removed, held)
        (draft / NOTICE).write_text(f"# A relsift model\n\n{result}\n", "utf-8")
        draft.replace(target.resolve())
    return result


def _without_private_rules(model: Model, private: PrivateWords) -> Model:
    rules, (renamed, classes) = model.weights.rules, _public_classes(model.weights.classes, private)
    public = {
        pattern: CLASS_NAME.sub(lambda name: renamed.get(name[0], name[0]), pattern)
        for pattern in set(rules.pattern)
        if not private.in_pattern(pattern) and renamed.keys() >= set(names_in([pattern]))
    }
    rules = rules[np.array([pattern in public for pattern in rules.pattern])]
    if not len(rules):
        raise UserError("every pattern spells a listed name", "Write others, or learn from more.")
    patterns = strings(public[pattern] for pattern in rules.pattern)
    rules = replace(rules, pattern=patterns, example=strings([""] * len(rules)))
    weights = replace(model.weights, rules=rules, classes=classes_in(patterns, classes))
    return replace(model, weights=weights, place_of=None)


def _public_classes(classes: Classes, private: PrivateWords) -> tuple[dict[str, str], Classes]:
    """The new name of each class that has words left, and those words."""
    renamed, public = {}, dict[str, list[str]]()
    for name, words in classes.items():
        if is_shipped(name, words):  # All its rare words go, or the gaps would show the names.
            words = [*filter(private.is_ordinary, words)]
        if kept := [*filterfalse(private, words)]:
            shown = [word for word in naming_words(name) if not private(word)] or kept[:1]
            more = chain((word for word in kept if word not in shown), repeat(kept[0]))
            while class_name(shown) in public:
                shown.append(next(more))
            renamed[name], public[class_name(shown)] = class_name(shown), kept
    return renamed, public


def _public(choice: Choice, private: PrivateWords) -> Choice:
    """Without the paths in its settings, which served to fit it, and any private abbreviations."""
    changes: dict[str, object] = {}
    for field in fields(choice.settings) if choice.settings else ():
        value = getattr(choice.settings, field.name)
        if isinstance(value, Path) and field.default is None:
            changes[field.name] = None
        elif field.name == "abbreviations":
            changes[field.name] = tuple(filterfalse(private, value))
    settings = choice.settings and replace(choice.settings, **changes)
    return replace(choice, settings=settings, then=tuple(_public(c, private) for c in choice.then))


def _checked(folder: Path, choice: Choice, private: PrivateWords) -> list[str]:
    """What a plugin holds that does not say so itself. It must not be a private word."""
    has_learned = False
    for file in files_under(folder):
        if file.suffix == ".json":
            found = list(_strings(state := msgspec.json.decode(file.read_bytes())))
            has_learned |= bool(state)
        elif file.suffix in (".npy", ".npz"):
            found, has_learned = [], True
        else:
            continue
        if word := next((text for text in found if len(text) > 3 and private(text)), None):
            problem = f"{choice} holds '{word[:60]}', which is or has a listed name"
            raise UserError(problem, f"Learn the model with another {choice.group}.")
    return [f"what {choice} learned from your text, in {folder.name}/"] * has_learned


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in chain(value, value.values() if isinstance(value, dict) else ()):
            yield from _strings(each)
