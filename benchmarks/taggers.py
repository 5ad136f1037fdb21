"""F1 of the published recipe on each tagger's tags. NLTK's needs its data; see NLTK_DATA."""

from statistics import mean

from harness import DATA, ENGLISH, table

import relsift


def row(tagger):
    runs = (
        relsift.run(DATA / "relations" / name, experiment="paper", tagger=tagger)
        for name in ENGLISH
    )
    results = [run.metrics["relations"] for run in runs]
    test = [result["f1"] for result in results]
    scores = *test, mean(test), mean(result["dev"]["f1"] for result in results)
    return tagger, *(f"{100 * score:.1f}" for score in scores)


if __name__ == "__main__":
    table(("tagger", *ENGLISH, "mean", "mean on dev"), map(row, ("nltk", "auto", "induced")))
