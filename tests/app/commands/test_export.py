import gzip
import random
import re
import zipfile
from pathlib import Path

import pytest

import relsift
from relsift.core.model.classes import names_in
from relsift.models.pattern_file import read_patterns
from relsift.models.private_words import PrivateWords
from relsift.plugins.patterns.classes import words_like

SENTENCES = [
    "{} was born in {}, the papers said.",
    "{} grew up near the harbour and was born in {}.",
    "Friends say that {} was born in {} too.",
]


def word(rng):
    return "".join(rng.choice("bdgkvz") + rng.choice("aeiou") for _ in range(4)).title()


def every_byte(folder):
    for file in filter(Path.is_file, folder.rglob("*")):
        yield (data := file.read_bytes())
        if file.suffix == ".gz":
            yield gzip.decompress(data)
        elif file.suffix == ".npz":
            with zipfile.ZipFile(file) as archive:
                yield from map(archive.read, archive.namelist())


def held(folder, texts):
    data = b"\n".join(every_byte(folder)).lower()
    units = ("utf-8", "utf-16-le", "utf-32-le")
    return {text for text in texts for unit in units if text.lower().encode(unit) in data}


@pytest.mark.parametrize(
    "settings",
    [[], ["language=xx"], ["entities=capitals", "pattern=graph"]],
    ids=["default", "another language", "guessed types and trees"],
)
def test_no_byte_of_an_export_gives_a_name_or_a_sentence_away(cli, settings):
    rng = random.Random(0)
    families, places = [word(rng) for _ in range(6)], [word(rng) for _ in range(5)]
    places += ["Zub. Kovazi"]  # which teaches the tokenizer an abbreviation
    people = [f"{word(rng)} {rng.choice(families)}" for _ in range(90)]
    facts = [(person, "born_in", rng.choice(places)) for person in people]
    texts = [rng.choice(SENTENCES).format(person, place) for person, _, place in facts]
    texts += [f"{rng.choice(people)} never saw {word(rng)}." for _ in range(40)]
    names = [{"name": x, "type": "PER", "aliases": word(rng)} for x in people]
    names += [{"name": x, "type": "LOC"} for x in places]
    run = relsift.run(
        texts, "parser=left_branching", *settings, facts=facts, names=names, output="out"
    )
    with (run.folder / "model/patterns.tsv").open("a") as file:
        own = f"<- {places[0]} -> $2" if "pattern=graph" in settings else f"$2[{places[0][:6]}~]"
        file.write(f"born_in\t$1 {own}\n")
    rejected = f"head\trelation\ttail\tsentence\n{people[0]}\tborn_in\tx\t{texts[0]}\n"
    (run.folder / "model/rejected.tsv").write_text(rejected)
    private = {part for row in names for part in re.findall(r"\w{4,}", " ".join(row.values()))}
    private |= {places[0][:6], "zub.", "the papers said."}
    assert held(run.folder / "model", private) >= private - {"the papers said."}

    done = cli("export", "out", "-o", "shared")
    assert done.status == 0, done.err
    assert held(Path("shared"), private | {str(Path.cwd())}) == set()
    assert ("recogniser's weights" in done.out) == ("entities=capitals" not in settings)
    assert done.out.strip() in Path("shared/README.md").read_text()
    listed = {"Ada Lovelace": "PER", "London": "LOC"}
    text = SENTENCES[0].format(*listed)
    assert [f.relation for f in relsift.load("shared")(text, names=listed)] == ["born_in"]


def test_an_export_replaces_nothing(cli, project):
    assert "not an empty folder" in cli("export", "out", "-o", "docs").err
    assert "within the model" in cli("export", "out", "-o", "out/model/shared").err


def test_what_another_plugin_holds_is_checked(cli, project):
    Path("out/model/linker/state.json").write_text('{"seen": ["Zorblat"]}')
    assert "what linker=rules learned" in cli("export", "out", "-o", "one").out
    name = Path("facts.tsv").read_text().splitlines()[1].split("\t")[0]
    Path("out/model/linker/state.json").write_text(f'{{"seen": ["{name}"]}}')
    assert f"linker=rules holds '{name}'" in cli("export", "out", "-o", "two").err
    assert not Path("two").exists()


def test_ordinary_words_of_a_name_are_not_private():
    private = PrivateWords(["University of Tartu", "General Motors", "Rio de Janeiro", "The Who"])
    public = ["$2[university of]", "$1 , who", "$1 de $2", "general $1", "$1 univ~ $2:tartu"]
    assert not any(map(private.in_pattern, public))
    assert PrivateWords([], ["adalovelace"]).in_pattern("$1[lovelace]")
    assert all(map(private.in_pattern, ["$2[tartu]", "$1 general motors $2", "$2[jane~|~eiro]"]))


def test_word_classes_lose_their_names_and_keep_their_ordinary_words(tmp_path):
    facts = [("Harper Lee", "born_in", "Paris"), ("Ada King", "born_in", "London")]
    texts = [f"{head} was born in {tail}." for head, _, tail in facts]
    run = relsift.run(texts, facts=facts, output=tmp_path / "own")
    shipped = "|".join(words_like("{like:london,avenue}", None, "en"))
    (run.folder / "model/patterns.tsv").write_text(
        "relation\tpattern\tclasses\n"
        "near\t$1 {like:paris,town} $2\t{like:paris,town}=paris|town|village\n"
        "near\t$1 , {like:town} $2\t{like:town}=town|hamlet\n"
        "near\t$1 in {like:london} $2\t{like:london}=london\n"
        f"near\t$1 of {{like:london,avenue}} $2\t{{like:london,avenue}}={shipped}\n"
    )
    folder = relsift.export(run.folder, output=tmp_path / "shared").folder
    assert not held(folder, ["paris", "london"])
    weights = read_patterns(folder / "patterns.tsv").weights
    first, second, third = (weights.classes[names_in([x])[0]] for x in weights.rules.pattern)
    assert (first, second) == (["town", "village"], ["town", "hamlet"])
    assert "avenue" in third and all(map(PrivateWords([]).is_ordinary, third))


def test_a_long_name_costs_no_more_than_its_length():
    private = PrivateWords([], ["zorb" + "ab" * 2000 + "quux"])
    assert private("Zorb") and private("Quux")
    assert sum(map(len, private._words)) < 5000
