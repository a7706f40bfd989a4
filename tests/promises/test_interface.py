"""A program or formula written against a release keeps working."""

import json

import pytest

import xlcal
from tests.promises.frozen import RELEASE
from tests.promises.surface import surface

RELEASES = {
    path.parent.name: json.loads(path.read_text("utf-8"))
    for path in RELEASE.parent.glob("*/surface.json")
}
NOW = surface()


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("kind", ["names", "keywords", "flags"])
def test_nothing_is_taken_away(kind, release):
    assert set(RELEASES[release][kind]) - set(NOW[kind]) == set()


@pytest.mark.parametrize(
    ("release", "name"), [(key, name) for key in RELEASES for name in RELEASES[key]["signatures"]]
)
def test_parameters_keep_their_places_and_new_ones_are_optional(release, name):
    then, now = RELEASES[release]["signatures"][name], NOW["signatures"][name]
    if name == "Result":  # whose fields with a default were never documented
        then = then[: [parameter[0] for parameter in then].index("settings") + 2]
    assert now[: len(then)] == then
    assert all(has_default for _, _, has_default in now[len(then) :])


def test_errors_and_notices_can_still_be_made_from_plain_text():
    assert str(xlcal.InputError("{A, B}")) == "{A, B}"
    assert isinstance(xlcal.InputError(""), ValueError)
    assert xlcal.Notice("info", "Plain.", "B2").message == "Plain."


def test_results_stay_hashable_and_comparable():
    first, second = (xlcal.rank_grid([[4, 2, 1], [5, 3, None]], accept=1) for _ in range(2))
    assert first == second
    assert len({first, second}) == 1
