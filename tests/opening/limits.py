"""Excel's own limits, which Microsoft's validator does not check."""

import re
import zipfile
from itertools import combinations

from lxml import etree
from openpyxl.worksheet.cell_range import CellRange

TEXT = r'"(?:[^"]|"")*"'
FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula")
LONGEST = {
    ("dataValidation", "promptTitle"): 32,
    ("dataValidation", "errorTitle"): 32,
    ("dataValidation", "prompt"): 255,
    ("dataValidation", "error"): 255,
    ("sheet", "name"): 31,
    ("definedName", "name"): 255,
    ("tableColumn", "name"): 255,
    ("numFmt", "formatCode"): 255,
}
HIGHEST = {
    ("row", "ht"): 409.5,
    ("col", "width"): 255.8,
    ("row", "r"): 2**20,
    ("col", "max"): 2**14,
}


def length(text):
    return len(text.encode("utf-16-le")) // 2


def breaches(path):
    with zipfile.ZipFile(path) as package:
        parts = [name for name in package.namelist() if name.endswith(".xml")]
        trees = {name: etree.fromstring(package.read(name)) for name in parts}
    return sorted(
        {
            f"{name}: {breach}"
            for name, tree in trees.items()
            for element in tree.iter(etree.Element)
            for breach in _breaches(etree.QName(element).localname, element)
        }
    )


def _breaches(tag, element):
    for key, value in element.items():
        if length(value) > LONGEST.get((tag, key), float("inf")):
            yield f"{tag} has too long a {key}"
        if (tag, key) in HIGHEST and float(value) > HIGHEST[tag, key]:
            yield f"{tag} has too large a {key}"
    if tag in FORMULAS:
        yield from _of_formula(element.text or "")
    elif tag in ("si", "is", "v") and length("".join(element.itertext())) > 32_767:
        yield "a cell has too much text"
    elif tag in ("oddHeader", "oddFooter") and length(element.text or "") > 255:
        yield "a page's header or footer is too long"
    elif tag == "c" and element.get("t", "n") == "n":
        if re.search("nan|inf", element.findtext("{*}v") or "", re.IGNORECASE):
            yield "a number is not finite"
    elif tag in ("sheets", "tableColumns"):
        names = [each.get("name").lower() for each in element]
        if len(set(names)) < len(names):
            yield f"two {tag} have one name"
    elif tag == "mergeCells":
        areas = [CellRange(each.get("ref")) for each in element]
        if any(not one.isdisjoint(other) for one, other in combinations(areas, 2)):
            yield "merged cells overlap"


def _of_formula(text):
    if length(text) > 8192:
        yield "a formula is too long"
    if any(length(found[1:-1].replace('""', '"')) > 255 for found in re.findall(TEXT, text)):
        yield "a text in a formula is too long"
    calls = []  # for each open bracket, its arguments so far, or 0 if it is no call
    for token in re.findall(r"\w?\(|[,){}]", re.sub(rf"{TEXT}|'(?:[^']|'')*'", "", text)):
        if token in ")}":
            calls.pop()
        elif token != ",":
            calls.append(len(token) - 1)
        elif calls and calls[-1]:
            calls[-1] += 1
        if sum(map(bool, calls)) > 64 or calls and calls[-1] > 255:
            yield "a formula has too many levels or arguments"
