"""A released command line still gives the same keys, reviews, means and papers' figures."""

import pytest

from tests.promises.frozen import RESULTS, by_id, result_today

each_run = pytest.mark.parametrize("arguments", RESULTS, ids=" ".join)

AS_READ = ("title", "track", "reviews", "scores", "mean", "median", "weighted_mean", "mean_rank")


def lost(then, now, path=""):
    """The keys that are gone, or hold another type of value."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            yield from lost(then[key], now[key], f"{path}.{key}") if key in now else [key]
    elif isinstance(then, list) and isinstance(now, list):
        for pair in zip(then, now, strict=False):
            yield from lost(*pair, path)
    elif None not in (then, now) and type(then) is not type(now):
        yield path


@each_run
def test_json_keys_are_only_added(arguments):
    now = result_today(*arguments)
    assert now["format"] == 1
    assert list(lost(RESULTS[arguments], now)) == []


@each_run
def test_the_same_is_read(arguments):
    then, now = RESULTS[arguments], result_today(*arguments)
    for key in ("sha256", "system", "scale", "reviews_used", "skipped"):
        assert now["input"][key] == then["input"][key]
    if "--anonymous" not in arguments:  # which holds no text of the input's
        for key in ("file", "areas", "layout"):
            assert now["input"][key] == then["input"][key]
        assert then["input"]["columns"].items() <= now["input"]["columns"].items()
    assert now["cuts"] == then["cuts"]
    for key in AS_READ:
        assert by_id(now["submissions"], key) == pytest.approx(by_id(then["submissions"], key))
    for key in ("reviews", "mean"):
        assert by_id(now["reviewers"], key) == pytest.approx(by_id(then["reviewers"], key))


@each_run
def test_the_papers_figures_stay(arguments):
    then, now = RESULTS[arguments], result_today(*arguments)
    assert now["qp_mode"] == then["qp_mode"]
    ranked_by_paper = ("rank",) if then["settings"]["method"] in ("qp", "rate") else ()
    for records, keys in (
        ("submissions", ("rate", "qp", *ranked_by_paper)),
        ("reviewers", ("rate_weight", "qp_slope", "qp_offset")),
    ):
        for key in keys:
            assert by_id(now[records], key) == pytest.approx(by_id(then[records], key), abs=1e-6)
