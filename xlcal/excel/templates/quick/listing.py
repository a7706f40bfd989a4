"""A list's counts and plain means, in formulas.

The table `submissions` has a row for each row of the list. A submission's figures stand in the
first row that names it.
"""

from xlcal.excel.templates.formulas import Alert, Workings, first_where, name_in, quoted, sentence
from xlcal.excel.templates.plan import Plan
from xlcal.excel.templates.quick.order import add_fault, order_columns
from xlcal.excel.templates.quick.scores import Reader

CRITERION_WEIGHTS = "INDEX(xlcal_weights,1,[first score]):INDEX(xlcal_weights,1,[last score])"

_WILDCARDS = {"~": "<tilde>", "*": "<star>", "?": "<query>"}
_LONGEST_MATCH = 255  # characters that Excel's MATCH looks up
_ROW_FAULTS = {
    "unnamed": "Row {row} has a score, but lacks its submission or its reviewer. Type both.",
    "repeated": "Row {row} is a second review of that submission by that reviewer. Correct the "
    "names or, if it really is repeated, keep the one that counts.",
}


def add_list(workings: Workings, plan: Plan, reader: Reader) -> None:
    _locate_columns(workings, has_criteria=bool(plan.weights))
    scores = f"{_cell('[@n]', '[first score]')}:{_cell('[@n]', '[last score]')}"
    weights = CRITERION_WEIGHTS if plan.weights else "1"
    columns = {
        **_name_columns("name", "[submission column]"),
        **_name_columns("reviewer", "[reviewer column]"),
        **_review_columns(scores, weights, reader),
        **_submission_columns(),
        **order_columns("[@plain mean]"),
    }
    workings.add_table("submissions", plan.list_room, columns)
    last_row = "(ROWS(xlcal_list)-1)"
    workings.add(
        {
            "top": "MIN(ROW(xlcal_list))",
            "left": "MIN(COLUMN(xlcal_list))",
            "rows": f"IF([is off],0,{last_row})",
            "typed": f"COUNTA({_cell('1', '[first score]')}:{_cell(last_row, '[last score]')})",
            "reviews": "SUM(submissions[is review])",
            "full weight": f"SUM({weights})",
            "partly filled": first_where(
                "submissions[is review]*(submissions[weight]<[full weight]*(1-1E-9))"
            ),
            **{key: first_where(f"submissions[{key}]>0") for key in ("unreadable", *_ROW_FAULTS)},
            "unreadable along": "INDEX(submissions[unreadable],MAX([unreadable],1))",
            "unreadable column": "[first score]+[unreadable along]-1",
        }
    )
    _add_faults(workings, plan, reader)


def _locate_columns(workings: Workings, has_criteria: bool) -> None:
    """Their positions in the list. Criteria end at Confidence, unless that has been deleted."""
    first = last = _position("xlcal_scores")
    if has_criteria:
        first = "[reviewer column]+1"
        last = f"IFERROR({_position('xlcal_confidence')}-1,COLUMNS(xlcal_list))"
    workings.add(
        {
            "submission column": _position("xlcal_submission"),
            "reviewer column": _position("xlcal_reviewer"),
            "first score": first,
            "last score": last,
        }
    )


def _position(defined_name: str) -> str:
    return f"MIN(COLUMN({defined_name}))-[left]+1"


def _cell(row: str, column: str) -> str:
    return f"INDEX(xlcal_list,{row}+1,{column})"


def _name_columns(key: str, position: str) -> dict[str, str]:
    """Each name gets a number, which is quicker to compare: the first row that has it."""
    plain = f"[@{key}]"
    for wildcard, stand_in in _WILDCARDS.items():
        plain = f'SUBSTITUTE({plain},"{wildcard}","{stand_in}")'
    return {
        key: f'IF([@n]>[rows],"",{name_in(_cell("[@n]", position))})',
        f"{key} to match": f'IF([@{key}]="","",LEFT("x"&{plain},{_LONGEST_MATCH}))',
        f"{key} id": f'IF([@{key}]="",0,MATCH([@{key} to match],submissions[{key} to match],0))',
    }


def _review_columns(scores: str, weights: str, reader: Reader) -> dict[str, str]:
    """A review's score is the weighted mean of those criteria that it has."""
    return {
        "typed": f"IF([@n]>[rows],0,COUNTA({scores}))",
        "unreadable": f"IF([@typed]=0,0,{first_where(reader.is_unreadable(scores))})",
        "weight": f"IF([@typed]=0,0,IFERROR(SUM({reader.is_score(scores)}*{weights}),0))",
        "is review": "1*([@weight]>0)",
        "score": f"IF([@weight]>0,SUM({reader.points(scores)}*{weights})/[@weight],0)",
        "unnamed": "[@is review]*([@name id]*[@reviewer id]=0)",
        "pair": "[@is review]*([@name id]*[rows]+[@reviewer id])",
        "repeated": "IF([@pair]=0,0,1*(MATCH([@pair],submissions[pair],0)<[@n]))",
    }


def _submission_columns() -> dict[str, str]:
    def total(column: str, by: str) -> str:
        return f"SUMIF(submissions[{by} id],[@{by} id],submissions[{column}])"

    mean = f'IF([@reviews]=0,"",{total("score", by="name")}/[@reviews])'
    return {
        "is listed": "1*([@name id]=[@n])",
        "reviews": f'IF([@name]="","",{total("is review", by="name")})',
        "by reviewer": f'IF([@reviewer]="","",{total("is review", by="reviewer")})',
        "plain mean": f'IF([@is listed]=0,"",{mean})',
    }


def _add_faults(workings: Workings, plan: Plan, reader: Reader) -> None:
    room = plan.list_room
    outgrown = (
        f"These formulas have room for {room} rows. Delete some empty ones, or press Rank on the "
        "xlcal tab, or run 'xlcal process' on this file."
    )
    place = '"Cell "&ADDRESS([top]+[unreadable],[left]+[unreadable column]-1,4)'
    unreadable = reader.complaint(_cell("[unreadable]", "[unreadable column]"), place)
    add_fault(
        workings,
        plan,
        Alert(f"[rows]>{room}", quoted(outgrown)),
        Alert("[unreadable]>0", unreadable),
        *(
            Alert(f"[{key}]>0", sentence(text, row=f"([top]+[{key}])"))
            for key, text in _ROW_FAULTS.items()
        ),
    )
