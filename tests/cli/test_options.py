import pytest

from tests.files import SAMPLES, run
from xlcal.cli import main
from xlcal.settings import Options

PROCESS = main.commands["process"]
PLAIN = SAMPLES / "exports" / "plain.csv"


def test_each_option_of_process_is_a_keyword_in_python():
    options = {
        parameter.name for parameter in PROCESS.params if parameter.param_type_name == "option"
    }
    assert options - {"output", "hotcrp", "letters", "add", "replace", "prefer"} == set(
        Options.__annotations__
    )


def test_help_shows_the_common_options_first():
    text = run("process", "--help").stdout
    order = [
        "Common options",
        "--accept N",
        "If the file is misread",
        "--range",
        "Methods",
        "--beta",
    ]
    assert sorted(order, key=text.index) == order


def test_an_option_given_twice_says_which_counted(tmp_path):
    twice = ("--accept", 2, "--accept", 5, "--drop-submission", 1, "--drop-submission", 2)
    done = run("process", PLAIN, *twice, "-o", tmp_path / "a.json")
    assert done.stderr == "xlcal: --accept was given more than once. The last counts: --accept 5\n"
    assert "5 slots" in done.stdout


@pytest.mark.parametrize("typed", ["50000", "50,000", "$50k", "€50 000", "0.05M", "50000.00"])
def test_a_budget_as_people_type_it(typed):
    assert (
        PROCESS.make_context("process", [str(PLAIN), "--budget", typed]).params["budget"] == 50_000
    )


@pytest.mark.parametrize("typed", ["50.000", "5,00", "-5", "lots"])
def test_a_budget_that_could_be_misread_is_refused(typed):
    done = run("process", PLAIN, f"--budget={typed}")
    assert done.exit_code == 2 and "such as 50000" in done.stderr


@pytest.mark.parametrize("name", ["a.json", "a.xlsx"])
def test_bytes_that_are_no_text_do_not_stop_the_writing(name, tmp_path):
    assert run("process", PLAIN, "--not-reviewed", "\udcff", "-o", tmp_path / name).exit_code == 0
