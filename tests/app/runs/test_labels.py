import pytest

from relsift.runs.labels import shorten


@pytest.mark.parametrize(
    ("paths", "short"),
    [
        (["/a/b/news.jsonl", "/c/d/wiki.jsonl"], ["news.jsonl", "wiki.jsonl"]),
        ([r"C:\2023\data", r"C:\2024\data"], ["2023", "2024"]),
        (["/x/a/data", "/y/a/data", "/y/b"], ["x/…/data", "y/…/data", "b"]),
        (["data", "old/data"], ["data", "old/data"]),
        (["data", "data/"], ["data", "data/"]),
        (
            [f"/{'x' * 60}{n}{'y' * 60}" for n in (1, 2)],
            [f"…{'x' * 9}{n}{'y' * 18}…" for n in (1, 2)],
        ),
    ],
)
def test_short_names_still_differ(paths, short):
    assert list(shorten(paths).values()) == short
