import datetime

import openpyxl
import pytest

from tests.working_file.chair import (
    answers,
    as_json,
    cells,
    conference,
    editing,
    export,
    history,
    refused,
    set_settings,
    set_words,
    setting_cell,
    succeed,
    type_into,
)


def shown(path, label):
    return setting_cell(openpyxl.load_workbook(path)["Settings"], label).value


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ({"Accept": 6}, "--accept 6"),
        ({"Accept": 0.25, "Method": "Rate "}, "--accept 25% --method rate"),
        ({"Accept": "50%", "Agenda_length": "2"}, "--accept 50% --discuss 2"),
        ({"Prizes": 2}, "--prizes 2"),
        ({"Scale": "10:1"}, "--scale 10:1"),
        ({"Scale": datetime.time(0, 12)}, "--scale 0:12"),
    ],
)
def test_a_typed_setting_does_what_its_option_does_and_lasts(typed, options, result):
    expected = as_json(result, *options.split())
    set_settings(result, **typed)
    assert "Not carried" not in succeed("update", result)
    found = as_json(result)
    assert (found["settings"], found["submissions"]) == (
        expected["settings"],
        expected["submissions"],
    )


def test_a_budget_is_typed_as_money(source):
    export(source, [row | {"Amount": 1000} for row in conference()])
    succeed("process", source, "--accept", 2, "-o", result := source.with_name("out.xlsx"))
    set_settings(result, Budget="$5k")
    succeed("update", result)
    assert (shown(result, "Accept"), shown(result, "Budget")) == (None, 5000)
    assert cells(result).tally()["Budget"] == 5000


def test_clearing_a_cell_forgets_the_option(result):
    succeed("update", result, "--scale", "10:1", "--discuss", 2, "--method", "rate")
    set_settings(result, Accept=None, Scale=None, Method=None)
    succeed("update", result)
    found = as_json(result)
    assert (found["cuts"], found["settings"]["method"]) == ([], "auto")
    assert found["input"]["scale"]["assumed"] and found["submissions"]["1"]["rank"] == 1


def test_an_option_beats_the_sheet_and_a_lost_sheet_forgets_nothing(result):
    set_settings(result, Accept=6)
    set_words(result, {"fund": "yes"})
    succeed("update", result, "--accept", 7)
    type_into(result, {"Final decision": {"12": "Fund"}})
    with editing(result) as workbook:
        del workbook["Settings"]
    succeed("update", result)
    assert (shown(result, "Accept"), cells(result).tally()["Used"]) == (7, 1)
    assert history(result, "Word") == [(None, "Whether 'fund' takes a slot: yes.")]


def test_process_keeps_what_was_typed_into_settings(result, source):
    set_settings(result, Accept=6)
    set_words(result, {"fund": "yes"})
    succeed("process", source)
    assert (shown(result, "Accept"), shown(result, "fund")) == (6, "yes")


@pytest.mark.parametrize(
    ("label", "value", "place"),
    [
        ("Accept", "lots", "B4"),
        ("Budget", "some", "B5"),
        ("Scale", 5, "B7"),
        ("Method", "best", "B9"),
    ],
)
def test_a_bad_setting_is_placed(label, value, place, result):
    set_settings(result, **{label: value})
    assert f"Settings!{place} holds '{value}'" in refused("update", result)


def test_a_bad_answer_about_a_word_is_placed(result):
    set_words(result, {"poster": "perhaps"})
    assert "Settings!B14 holds 'perhaps'" in refused("update", result)


@pytest.mark.parametrize("scale", ["10:1", "A,B,C,D,E"])
def test_process_asks_before_it_turns_a_stored_scale_over(scale, source):
    if "," in scale:
        export(source, [row | {"Score": "ABCDE"[(row["Score"] - 1) // 2]} for row in conference()])
    result = source.with_name("out.xlsx")
    succeed("process", source, "--scale", scale, "-o", result)
    best = list(cells(result).rows)[0]
    succeed(*answers("process", source, "-o", result)[0])
    assert list(cells(result).rows)[0] == best
