"""A grid's adjusted means and leniencies in formulas: the steps of `leniency.py`, and its names."""

from dataclasses import dataclass

from xlcal.excel.templates.formulas import (
    Alert,
    WholeColumn,
    Workings,
    first_where,
    name_in,
    quoted,
    sentence,
)
from xlcal.excel.templates.plan import GRID_SCORES, Axis, Plan
from xlcal.excel.templates.quick.leniency import LENIENCY_PENALTY
from xlcal.excel.templates.quick.order import add_fault, order_columns
from xlcal.excel.templates.quick.scores import Reader

_IS_READY = 'AND([fault]="",[@reviews]>0)'


@dataclass(frozen=True)
class _Lines:
    """Formulas about an axis of the grid, and about its line number `[@n]`."""

    axis: Axis

    @property
    def count(self) -> str:
        return f"[{self.axis.table}]"

    def cell(self, line: str, along: str) -> str:
        """Both count from 0, at the headings."""
        row, column = (line, along) if self.axis.in_rows else (along, line)
        return f"INDEX(xlcal_grid,{row}+1,{column}+1)"

    def place(self, line: str, along: str) -> str:
        row, column = (line, along) if self.axis.in_rows else (along, line)
        return f'"Cell "&ADDRESS([top]+{row},[left]+{column},4)'

    def column(self, key: str) -> str:
        """Without the table's spare rows."""
        cells = f"{self.axis.table}[{key}]"
        return f"INDEX({cells},1):INDEX({cells},{self.count})"

    def beside_scores(self, key: str) -> str:
        """That column, turned so that each value meets its own line of the grid."""
        return self.column(key) if self.axis.in_rows else f"TRANSPOSE({self.column(key)})"


def add_grid(workings: Workings, plan: Plan, reader: Reader) -> None:
    reviewers, submissions = _Lines(plan.reviewers), _Lines(plan.submissions)
    workings.add(
        {
            "top": "MIN(ROW(xlcal_grid))",
            "left": "MIN(COLUMN(xlcal_grid))",
            **{
                axis.table: f"{'ROWS' if axis.in_rows else 'COLUMNS'}(xlcal_grid)-1"
                for axis in (plan.reviewers, plan.submissions)
            },
            "typed": f"COUNTA({GRID_SCORES})",
            "reviews": "SUM(submissions[reviews])",
            "grand mean": "SUM(submissions[total])/MAX([reviews],1)",
            "unreadable line": first_where("submissions[unreadable]>0"),
            "unreadable along": "INDEX(submissions[unreadable],MAX([unreadable line],1))",
            **{
                f"{axis.noun.lower()} {key}": first_where(f"{axis.table}[{key}]")
                for axis in (plan.reviewers, plan.submissions)
                for key in ("unnamed", "repeated")
            },
        }
    )
    columns = _submission_columns(submissions, reviewers, reader)
    if plan.titles:
        columns["title"] = name_in("INDEX(xlcal_titles,[@n]+1)")
    workings.add_table("submissions", plan.submissions.room, columns)
    workings.add_table(
        "reviewers", plan.reviewers.room, _reviewer_columns(reviewers, submissions, reader)
    )
    unreadable = "[unreadable line]", "[unreadable along]"
    add_fault(
        workings,
        plan,
        *(_outgrown(lines) for lines in (reviewers, submissions)),
        Alert(
            "[unreadable line]>0",
            reader.complaint(submissions.cell(*unreadable), submissions.place(*unreadable)),
        ),
        *_name_alerts(reviewers),
        *_name_alerts(submissions),
    )


def _submission_columns(lines: _Lines, reviewers: _Lines, reader: Reader) -> dict[str, str]:
    scores = _scores(lines, reviewers)
    met = f"SUM({reader.is_score(scores)}*{reviewers.beside_scores('leniency')})"
    columns = _read_line(lines, scores, reader) | {
        "unreadable": f"IF([@typed]=[@reviews],0,{first_where(reader.is_unreadable(scores))})",
        "plain mean": 'IF([@reviews]=0,"",[@total]/[@reviews])',
        "divisor": "MAX([@reviews],1)",
        "raw merit": "([@total]-[@reviews]*[grand mean])/[@divisor]",
        "adjusted mean": f'IF({_IS_READY},[grand mean]+[@raw merit]-{met}/[@divisor],"")',
    }
    return columns | order_columns("[@adjusted mean]")


def _reviewer_columns(
    lines: _Lines, submissions: _Lines, reader: Reader
) -> dict[str, str | WholeColumn]:
    scores = _scores(lines, submissions)
    met = f"SUM({reader.is_score(scores)}*{submissions.beside_scores('raw merit')})"
    return {
        **_read_line(lines, scores, reader),
        "excess": f"IF({_IS_READY},[@total]-[@reviews]*[grand mean]-{met},0)",
        "leniency": WholeColumn(_leniency(lines, submissions, reader)),
        "towards best": f'IF({_IS_READY},[@leniency]*[direction],"")',
        "place": 'IF([@is listed]=0,"",SUM(reviewers[is listed]*(reviewers[n]<=[@n])))',
        "shown": 'IF([fault]="",IFERROR(MATCH([@n],reviewers[place],0),0),0)',
    }


def _scores(lines: _Lines, others: _Lines) -> str:
    return f"{lines.cell('[@n]', '1')}:{lines.cell('[@n]', others.count)}"


def _read_line(lines: _Lines, scores: str, reader: Reader) -> dict[str, str]:
    """A line with no review is listed only once it has a name of its own."""
    table, prefix = lines.axis.table, f"{lines.axis.noun} "
    rest = f"MID([@name],{len(prefix) + 1},99)"
    is_placeholder = f'AND(LEFT([@name],{len(prefix)})="{prefix}",ISNUMBER(VALUE({rest})))'
    earlier = f"({table}[name]=[@name])*({table}[reviews]>0)*({table}[n]<[@n])"
    return {
        "name": f'IF([@n]>{lines.count},"",{name_in(lines.cell("[@n]", "0"))})',
        "typed": f"IF(OR([is off],[@n]>{lines.count}),0,COUNTA({scores}))",
        "reviews": f"IF([@typed]=0,0,SUM({reader.is_score(scores)}))",
        "total": f"IF([@reviews]=0,0,SUM({reader.points(scores)}))",
        "unnamed": '([@reviews]>0)*([@name]="")',
        "repeated": f"IF([@reviews]=0,0,1*(SUM({earlier})>0))",
        "is listed": f'IF([@reviews]>0,1,IF(OR([@name]="",{is_placeholder}),0,1))',
    }


def _leniency(reviewers: _Lines, submissions: _Lines, reader: Reader) -> str:
    reviewed = reader.is_score(GRID_SCORES)
    shares = f"{reviewed}/{submissions.beside_scores('divisor')}"
    if reviewers.axis.in_rows:
        overlap = f"MMULT({shares},TRANSPOSE({reviewed}))"
    else:
        overlap = f"MMULT(TRANSPOSE({shares}),{reviewed})"
    numbers = reviewers.column("n")
    diagonal = (
        f"({numbers}=TRANSPOSE({numbers}))*({reviewers.column('reviews')}+{LENIENCY_PENALTY})"
    )
    solution = f"MMULT(MINVERSE({diagonal}-{overlap}),{reviewers.column('excess')})"
    # Padded with zeros to the column's length: the spare rows would otherwise hold #N/A.
    padded = f"MMULT(1*(reviewers[n]=TRANSPOSE({numbers})),{solution})"
    return f'IF(AND([fault]="",[reviews]>0),{padded},0*reviewers[n])'


def _outgrown(lines: _Lines) -> Alert:
    text = (
        f"These formulas have room for {lines.axis.room - 1} {lines.axis.table}. Copy the scores "
        "into a larger template, or press Rank on the xlcal tab, or run 'xlcal process'."
    )
    return Alert(f"{lines.count}>{lines.axis.room}", quoted(text))


def _name_alerts(lines: _Lines) -> list[Alert]:
    noun = lines.axis.noun.lower()
    complaints = {
        f"[{noun} unnamed]": f"{{place}} names no {noun}, but its line has scores. Type the name.",
        f"[{noun} repeated]": f"{{place}} names a {noun} for the second time. Give each one a "
        "single line, and a name that differs from the others.",
    }
    return [
        Alert(f"{line}>0", sentence(text, place=lines.place(line, "0")))
        for line, text in complaints.items()
    ]
