import inspect
import re
import zipfile
from importlib import metadata
from io import BytesIO
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyopenvba.interpreter import Interpreter, VBACompileError, parse_module

from tests.excel.addin.vba_host import Excel, extracted
from xlcal import udfs
from xlcal.excel.addin.binding import Binding
from xlcal.excel.addin.build import addin_bytes, vba_string
from xlcal.excel.ribbon.buttons import BUTTONS
from xlcal.excel.signatures import signatures
from xlcal.udfs.boundary import LONGEST_TEXT

BINDING = Binding(
    r"C:\Users\Zoë O'Neil & 陈\env\Scripts\python.exe", r"C:\Users\Zoë O'Neil & 陈\env"
)
DLL = f"xlwings64-{metadata.version('xlwings')}.dll"


@pytest.fixture(scope="module")
def addin():
    return addin_bytes(BINDING)


@pytest.fixture
def dll():
    return Mock(**{"load.return_value": 0, "activate.return_value": None})


@pytest.fixture
def excel(addin, dll):
    excel = Excel(addin, dll)
    excel.fill([[1, 2, 3], [4, None, 6]])
    return excel


def test_it_is_an_addin_and_builds_the_same_every_time(addin):
    assert b"addin.macroEnabled.main" in zipfile.ZipFile(BytesIO(addin)).read("[Content_Types].xml")
    assert addin_bytes(BINDING) == addin


def test_every_module_parses_and_keeps_within_vbas_limits(addin):
    modules = extracted(addin)
    assert set(modules) == {
        *("ThisWorkbook", "Sheet1", "XlcalConnection", "XlcalFormulas", "XlcalFunctions"),
        *("XlcalRibbon", "XlcalExcelOnly"),
    }
    for name, source in modules.items():
        parse_module(source.replace("WithEvents ", ""), name=name)  # a word that the parser lacks
        assert source.isascii()
        assert max(map(len, source.splitlines())) <= 1023
        assert not re.search(r"(.* _\r?\n){25}", source)
    with pytest.raises(VBACompileError):
        parse_module(modules["XlcalFunctions"].replace("End Function", "End Sub", 1))


def test_each_function_has_a_wrapper_with_its_own_arguments(addin):
    found = dict(
        re.findall(r"Public Function (\w+)\((.*)\) As", extracted(addin)["XlcalFunctions"])
    )
    functions = {name: value for name, value in vars(udfs).items() if name.isupper()}
    assert len(found) == 8
    assert found == {
        name: ", ".join(
            argument.name if argument.default is argument.empty else f"Optional {argument.name}"
            for argument in inspect.signature(function).parameters.values()
        )
        for name, function in functions.items()
    }


def test_opening_it_gives_the_wizard_help_for_every_function_and_argument(addin):
    source = extracted(addin)["ThisWorkbook"].replace("Private Sub Workbook_Open", "Sub Start")
    vba = Interpreter()
    vba.add_module(
        """
        Public Name As String, IsAddin As Boolean, Saved As Boolean, ScreenUpdating As Boolean
        Public Workbooks As New Collection
        Sub MacroOptions(Macro, Description, Category, ArgumentDescriptions)
            If IsAddin Then Err.Raise 1004
            said = said & Join(Array(Macro, Description, Join(ArgumentDescriptions, "|")), "|")
            said = said & vbLf
        End Sub
        """,
        name="Host",
        kind="class",
    )
    vba.add_module(
        """
        Public said As String, Application As Host, ThisWorkbook As Host
        Sub ConnectSoon(book)
        End Sub
        Function Transcript()
            Set Application = New Host
            Set ThisWorkbook = Application
            ThisWorkbook.Name = "xlcal.xlam"
            ThisWorkbook.IsAddin = True
            Start
            If ThisWorkbook.IsAddin And ThisWorkbook.Saved Then Transcript = said
        End Function
        """,
        name="Main",
    )
    vba.add_module(re.sub(r"Attribute .*|WithEvents| As Application", "", source), name="Events")
    said = [line.split("|") for line in vba.run("Transcript").splitlines()]
    assert said == [
        [f"'xlcal.xlam'!{function.name}", function.summary, *function.arguments.values()]
        for function in signatures()
    ]
    assert all(10 < len(text) <= 255 for line in said for text in line)


def test_it_names_the_installed_xlwings_dlls_and_carries_their_licence(addin):
    source = extracted(addin)["XlcalConnection"]
    for dll in (DLL, DLL.replace("64", "32", 1)):
        assert f'Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "{dll}"' in source
    for clause in ("Zoomer Analytics", "Redistributions in binary form", "SUCH DAMAGE."):
        assert clause in source


def test_no_workbook_has_a_say_in_what_runs(addin):
    code = {name: re.sub(r"(?m)^\s*'.*", "", text) for name, text in extracted(addin).items()}
    runs = r"Caller|\.conf|Environ|Shell|cmd\.exe|\.Run\b|Evaluate|CallByName|CreateObject"
    assert not re.search(runs, "".join(code.values()))
    assert [name for name in code if re.search("Active(Workbook|Sheet)", code[name])] == [
        "XlcalRibbon"
    ]
    assert set(re.findall(r"CallUDF\(([^,]+),", "".join(code.values()))) == {
        '"xlcal.udfs"',
        "ENTRY",
    }


def test_it_is_xlcals_own(addin):
    properties = zipfile.ZipFile(BytesIO(addin)).read("docProps/core.xml").decode()
    assert re.findall("<(?:dc:creator|cp:lastModifiedBy)>([^<]*)", properties) == ["xlcal"] * 2


def test_each_button_has_its_callback_and_its_work(addin):
    """Microsoft's validator sees neither a repeated id nor a callback that is missing."""
    package = zipfile.ZipFile(BytesIO(addin))
    relationships = ElementTree.fromstring(package.read("_rels/.rels"))
    [part] = (r.get("Target") for r in relationships if r.get("Type").endswith("/extensibility"))
    controls = [each.attrib for each in ElementTree.fromstring(package.read(part)).iter()]
    ids = [each["id"] for each in controls if "id" in each]
    buttons = {each["onAction"]: each["id"] for each in controls if "onAction" in each}
    callbacks = r'Sub (\w+)\(ByVal control As Object\)\s+Press "(\w+)"'
    assert len(set(ids)) == len(ids)
    assert dict(re.findall(callbacks, extracted(addin)["XlcalRibbon"])) == buttons
    assert sorted(buttons.values()) == sorted(BUTTONS)


def test_no_two_procedures_or_modules_share_a_name(addin):
    modules = extracted(addin)
    public = re.findall(r"(?m)^Public (?:Sub|Function) (\w+)", "".join(modules.values()))
    names = [name.lower() for name in (*modules, *public)]
    assert len(set(names)) == len(names)


def test_any_path_reaches_the_dll_whole(excel, dll):
    excel.call("RATE_SCORES(1)")
    dll.load.assert_called_once_with(f"{BINDING.dll_folder}\\{DLL}")
    dll.activate.assert_called_once_with(
        f'"{BINDING.interpreter}" -E -P -m xlcal.excel.server $(CLSID)'
    )


@pytest.mark.parametrize(
    ("reference", "values"),
    [*((whole, ((1, 2, 3), (4, None, 6))) for whole in ("A:C", "1:2", "A1:Z99")), ("X5:Z6", None)],
)
def test_whole_columns_and_rows_are_cut_to_the_used_cells(excel, dll, reference, values):
    excel.call(f'COMBINED_SCORES(Range("{reference}"), , 6)')
    dll.call.assert_called_once_with("xlcal.udfs", "COMBINED_SCORES", (values, None, 6, None))


def test_a_range_in_pieces_is_refused(excel):
    assert "several pieces" in excel.call('RATE_SCORES(Range("A1:A2,C1:C2"))')


def test_only_one_formula_waits_for_a_start_that_fails(excel, dll):
    dll.activate.return_value = "Could not create Python process.\n" + "Why. " * 99
    answers = {excel.call("RATE_SCORES(1)") for _ in range(3)}
    assert dll.activate.call_count == 1
    [answer] = answers
    assert answer.startswith("#XLCAL Excel could not start Python (Could not create Python process")
    assert answer.endswith("or run xlcal doctor.") and len(answer) == LONGEST_TEXT


def test_of_a_traceback_a_cell_shows_the_last_line(excel):
    traceback = vba_string("Traceback:\r\n  File x\r\nMemoryError\r\n")
    assert "(MemoryError). Press" in excel.evaluate(f"FailureText(440, {traceback})")


@given(st.text(max_size=400))
def test_any_text_survives_as_a_vba_string(text):
    vba = Interpreter()
    vba.add_module(f"Function Given()\nGiven = {vba_string(text)}\nEnd Function", name="M")
    units = vba.run("Given").encode("utf-16-le", "surrogatepass")
    assert units == text.encode("utf-16-le")
