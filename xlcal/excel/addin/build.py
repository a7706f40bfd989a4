"""Building xlcal.xlam: the text in vba/, a wrapper for each function and button, and a DLL."""

import io
import re
from importlib import metadata, resources
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pyopenvba import ExcelFile

from xlcal.excel.addin.binding import Binding
from xlcal.excel.signatures import Signature, signatures
from xlcal.udfs.boundary import LONGEST_TEXT

RIBBON_PART = "customUI/customUI14.xml"
_RIBBON_RELATIONSHIP = (
    f'<Relationship Id="ribbon" Target="{RIBBON_PART}" '
    'Type="http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"/>'
).encode()
_CALLBACK = 'Public Sub Xlcal{0}(ByVal control As Object)\n    Press "{0}"\nEnd Sub\n'


def addin_bytes(binding: Binding) -> bytes:
    """The same binding and the same libraries give the same bytes."""
    modules = vba_modules(binding)
    with TemporaryDirectory() as folder:
        path = Path(folder, "xlcal.xlam")
        with ExcelFile.create_new(path) as addin:
            addin.set_module("ThisWorkbook", modules.pop("ThisWorkbook"))
            project = addin.vba_project()
            project.delete_module("Module1")
            for name, source in modules.items():
                project.add_module(name, source)
            addin.save()
        return _with_ribbon(path)


def _with_ribbon(path: Path) -> bytes:
    """Also as xlcal's own: pyOpenVBA's blank add-in names the person who saved it."""
    content = io.BytesIO()
    with ZipFile(path) as blank, ZipFile(content, "w") as addin:
        parts = {name: blank.read(name) for name in blank.namelist()}
        parts[RIBBON_PART] = ribbon_xml().encode()
        end = b"</Relationships>"
        parts["_rels/.rels"] = parts["_rels/.rels"].replace(end, _RIBBON_RELATIONSHIP + end)
        parts["docProps/core.xml"] = re.sub(
            rb"(<dc:creator>|<cp:lastModifiedBy>)[^<]*", rb"\1xlcal", parts["docProps/core.xml"]
        )
        for name, data in parts.items():
            addin.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # with a fixed date
    return content.getvalue()


def ribbon_xml() -> str:
    return _source("customUI14.xml")


def vba_modules(binding: Binding) -> dict[str, str]:
    """Each module's source, in ASCII so that it reads alike under every code page."""
    functions = signatures()
    modules = {
        "ThisWorkbook": _source("ThisWorkbook.cls").format(
            descriptions="\n".join(map(_description, functions))
        ),
        "XlcalConnection": _source("Connection.bas").format(
            dll_folder=vba_string(binding.dll_folder),
            command=vba_string(binding.command),
            longest_text=LONGEST_TEXT,
            **_from_xlwings(),
        ),
        "XlcalFormulas": _source("Formulas.bas").format(
            own_functions=" ".join(function.name for function in functions)
        ),
        "XlcalFunctions": "\n".join(["Option Explicit\n", *map(_wrapper, functions)]),
        "XlcalRibbon": _source("Ribbon.bas").format(
            callbacks="\n".join(map(_CALLBACK.format, re.findall(r'"Xlcal(\w+)"', ribbon_xml())))
        ),
        "XlcalExcelOnly": _source("ExcelOnly.bas"),
    }
    return {name: source.replace("\n", "\r\n") for name, source in modules.items()}


def vba_string(text: str) -> str:
    """An expression for any text, within VBA's 1,023 characters a line."""
    lines = [""]
    for plain, other in re.findall(r"([ -~]{1,255})|(.)", text, re.DOTALL):
        if len(lines[-1]) > 600:
            lines.append("")
        piece = '"' + plain.replace('"', '""') + '"' if plain else _code_units(other)
        lines[-1] += f" & {piece}" if lines[-1] else piece
    return " & _\n        ".join(lines) or '""'


def _code_units(character: str) -> str:
    data = character.encode("utf-16-be", "surrogatepass")
    return " & ".join(f"ChrW({int.from_bytes(data[n : n + 2])})" for n in range(0, len(data), 2))


def _wrapper(function: Signature) -> str:
    names, required = list(function.arguments), function.required
    return _source("Function.bas").format(
        name=function.name,
        parameters=", ".join([*names[:required], *(f"Optional {n}" for n in names[required:])]),
        arguments=", ".join(f"ValuesOf({name})" for name in function.arguments),
    )


def _description(function: Signature) -> str:
    helps = ", _\n        ".join(map(vba_string, function.arguments.values()))
    return (
        f'    Describe "{function.name}", {vba_string(function.summary)}, Array( _\n'
        f"        {helps})"
    )


def _source(name: str) -> str:
    return (resources.files("xlcal.excel.addin") / "vba" / name).read_text("ascii")


def _from_xlwings() -> dict[str, str]:
    """The DLLs' names and entry point as the installed xlwings declares them, with its licence."""
    module = metadata.distribution("xlwings").locate_file("xlwings/xlwings_custom_addin.bas")
    source = Path(str(module)).read_text("latin-1")
    taken = {"licence": re.findall(r"(?s)'xlwings is distributed.*?SUCH DAMAGE\.", source)[0]}
    for declaration, dll, bits in re.findall(
        r'(Declare PtrSafe Function XLPyDLLActivateAuto Lib "(xlwings(\d\d)[^"]+)".*)', source
    ):
        taken |= {f"declare{bits}": declaration, f"dll{bits}": dll}
    return taken
