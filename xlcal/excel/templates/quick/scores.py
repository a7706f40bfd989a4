"""How the formulas read a cell: as a score, as not reviewed, or as something that they cannot read.

They know fewer spellings than the command does. Whatever else they meet stops the ranking, so the
two never score a cell differently.
"""

from dataclasses import dataclass

from xlcal.excel.templates.formulas import Alert, Workings, first_of, quoted, sentence
from xlcal.scale import RATE_WORDS, Scale

MARKS = (
    *("-", "–", "—", "n/a", "na", "n.a.", "coi", "conflict", "recused", "abstain", "abstained"),
    *("not reviewed", "no score", "not applicable"),
)
SPARE_WORDS = 20  # rows that may be inserted among the scale's words
LONGEST_QUOTE = 30


@dataclass(frozen=True)
class Reader:
    """Each method gives an array formula with one number for each of `cells`, and never an error.

    Words are looked up with FIND in a text such as `:poor,:fair,:good,`. No word of a scale can
    hold a colon or a comma.
    """

    has_words: bool

    def is_score(self, cells: str) -> str:
        if self.has_words:
            return f"1*ISNUMBER({_found(cells, '[words]')})"
        return f"IF(ISNUMBER({cells}),({cells}>=[lowest])*({cells}<=[highest]),0)"

    def points(self, cells: str) -> str:
        """0 where there is no score."""
        if self.has_words:
            return f"IFERROR(LOOKUP({_found(cells, '[words]')},words[start],words[points]),0)"
        return f"IF(ISNUMBER({cells}),({cells}>=[lowest])*{cells},0)"

    def is_unreadable(self, cells: str) -> str:
        is_blank_or_mark = f"ISNUMBER({_found(cells, '[marks]')})"
        is_placeholder = f"IF(ISNUMBER({cells}),({cells}<0)*([lowest]>=0),0)"
        return f"({self.is_score(cells)}+{is_blank_or_mark}+{is_placeholder}=0)"

    def complaint(self, cell: str, place: str) -> str:
        """What is wrong with a cell that is unreadable, and how to mend it."""
        fields = {"place": place, "text": f"LEFT({cell},{LONGEST_QUOTE})", "scale": "[scale]"}
        error = "{place} holds an error. Fix its formula, or clear it if there is no review."
        if self.has_words:
            wrong = {"TRUE": "{place} holds '{text}'. Type one of {scale}, or clear it."}
        else:
            wrong = {
                f"ISNUMBER({cell})": "{place} holds {text}, which is outside the scale {scale}. "
                "Correct the score, or the scale in Settings.",
                f"ISNUMBER(VALUE({cell}))": "{place} holds '{text}' as text. Give the cell a "
                "number format, and type the score again.",
                "TRUE": "{place} holds '{text}'. Type a number from {scale}, or clear it.",
            }
        cases = {f"ISERROR({cell})": error} | wrong
        return first_of(*(Alert(case, sentence(text, **fields)) for case, text in cases.items()))


def add_scale(workings: Workings, scale: Scale) -> Reader:
    """Follows the Settings sheet: `scale` only says whether that has words or numbers."""
    workings.add({"marks": quoted("".join(f":{mark}," for mark in ("", *MARKS)))})
    if scale.words:
        _add_words(workings, len(scale.words) + SPARE_WORDS)
    else:
        _add_numbers(workings)
    return Reader(bool(scale.words))


def _add_numbers(workings: Workings) -> None:
    is_usable = "IF(COUNT(xlcal_worst,xlcal_best)=2,xlcal_worst<>xlcal_best,FALSE)"
    fault = (
        "Type two different numbers in Settings, as the worst and the best score. For words, make "
        "a template that has them: press New template, or see 'xlcal template --help'."
    )
    workings.add(
        {
            "lowest": "IFERROR(MIN(xlcal_worst,xlcal_best),0)",
            "highest": "IFERROR(MAX(xlcal_worst,xlcal_best),0)",
            "direction": "IFERROR(SIGN(xlcal_best-xlcal_worst),0)",
            "scale": 'xlcal_worst&" to "&xlcal_best',
            "scale fault": f'IF({is_usable},"",{quoted(fault)})',
        }
    )


def _add_words(workings: Workings, room: int) -> None:
    """As in `parse_scale`, they count 1, 2, 3 and so on, unless they are RATE's five or numbers."""
    rate_words = quoted(", ".join(word.lower() for word, _ in RATE_WORDS.words))
    rate_points = ",".join(f"{points:g}" for _, points in RATE_WORDS.words)
    word_points = f"IF([is rate],CHOOSE(MAX([@count],1),{rate_points}),[@count])"
    is_number = 'VALUE([@typed])&""=SUBSTITUTE([@typed],"+","")'  # VALUE alone takes 3/5 for a date
    workings.add_table(
        "words",
        room,
        {
            "typed": 'IF([@n]>ROWS(xlcal_words),"",TRIM(INDEX(xlcal_words,[@n],1)))',
            "number": f'IFERROR(IF({is_number},VALUE([@typed]),""),"")',
            "word": 'IF([is numbers],[@number]&"",[@typed])',
            "count": 'SUM((words[word]<>"")*(words[n]<=[@n]))',
            "points": f"IF([is numbers],[@number],{word_points})",
            "start": f"LEN({_above('joined')})+1",
            "joined": f'{_above("joined")}&IF([@word]="",",",":"&LOWER([@word])&",")',
            "listed": f'{_above("listed")}&IF([@word]="","",IF([@count]>1,", ","")&[@word])',
            "is odd": 'IF([@word]="",0,(SUM(1*(words[word]=[@word]))>1)'
            '+ISNUMBER(FIND(",",[@word]))+ISNUMBER(FIND(":",[@word])))',
        },
    )
    is_unusable = "IFERROR(OR(MAX(words[count])<2,SUM(words[is odd])>0),TRUE)"
    unusable = "The scale in Settings needs two or more different words, with no comma or colon."
    too_many = f"The scale in Settings has more than the {room} rows that these formulas read."
    workings.add(
        {
            "is numbers": 'COUNT(words[number])=SUM(1*(words[typed]<>""))',
            "lowest": "IFERROR(MIN(words[points]),0)",
            "first points": "INDEX(words[points],MATCH(1,words[count],0))",
            "direction": "IFERROR(IF([first points]=MAX(words[points]),-1,1),1)",
            "words": f"INDEX(words[joined],{room})",
            "scale": f"INDEX(words[listed],{room})",
            "is rate": f"LOWER([scale])={rate_words}",
            "scale fault": first_of(
                Alert(is_unusable, quoted(unusable)),
                Alert(f"ROWS(xlcal_words)>{room}", quoted(too_many)),
            ),
        }
    )


def _above(column: str) -> str:
    """That column's text in the row above, where the first row has only a heading."""
    return f'IF([@n]=1,"",[^{column}])'


def _found(cells: str, joined: str) -> str:
    return f'FIND(":"&LOWER(TRIM({cells}))&",",{joined})'
