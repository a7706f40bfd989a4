"""Two chairs do anything, in any order. A plain model says what each one's file must then hold."""

import random
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.files import run
from tests.working_file.chair import (
    Cells,
    cells,
    conference,
    editing,
    export,
    scores,
    succeed,
    type_into,
    type_score,
    upload,
)

REVIEWS = conference(papers=6)
TITLES = {row["Paper"]: row["Title"] for row in REVIEWS}
SENT = {"accept": "accept", "Rejected": "reject", "withdrawn": None, "accept?": None, "fund": None}
CHAIRS, PAPERS = st.integers(0, 1), st.sampled_from(sorted(TITLES))


@dataclass
class Chair:
    path: Path
    scores: dict
    words: dict = field(default_factory=dict)
    notes: set = field(default_factory=set)  # of an id and a line
    corrected: set = field(default_factory=set)


class TwoChairs(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.folder, self.count = Path(tempfile.mkdtemp()), 0
        self.source = export(self.folder / "reviews.csv", REVIEWS)
        given = {(row["Reviewer"], row["Paper"]): row["Score"] for row in REVIEWS}
        self.chairs = [Chair(self.folder / f"{name}.xlsx", dict(given)) for name in "ab"]
        succeed("process", self.source, "--accept", 2, "--scale", "0:10", "-o", self.chairs[0].path)
        shutil.copy(self.chairs[0].path, self.chairs[1].path)

    @rule(who=CHAIRS, paper=PAPERS, word=st.sampled_from(sorted(SENT)))
    def decide(self, who, paper, word):
        type_into(self.chairs[who].path, {"Final decision": {paper: word}})
        self.chairs[who].words[paper] = word

    @rule(who=CHAIRS, paper=PAPERS)
    def note(self, who, paper):
        chair, self.count = self.chairs[who], self.count + 1
        chair.notes.add((paper, f"Note {self.count}."))
        text = "\n".join(sorted(line for name, line in chair.notes if name == paper))
        type_into(chair.path, {"Note": {paper: text}})

    @rule(who=CHAIRS, name=st.sampled_from(["Decisions", "Reviews"]), seed=st.integers(0, 9))
    def sort(self, who, name, seed):
        with editing(self.chairs[who].path) as workbook:
            sheet = workbook[name]
            top = Cells(sheet.values).top
            rows = list(sheet.iter_rows(min_row=top + 1, values_only=True))
            random.Random(seed).shuffle(rows)
            for number, row in enumerate(rows, top + 1):
                for column, value in enumerate(row, 1):
                    sheet.cell(number, column).value = value

    @rule(who=CHAIRS, review=st.sampled_from(REVIEWS[:4]), score=st.sampled_from([0, 0.5]))
    def correct(self, who, review, score):
        chair, pair = self.chairs[who], (review["Reviewer"], review["Paper"])
        type_score(chair.path, *pair, score)
        chair.scores[pair] = score
        chair.corrected.add(pair)

    @rule(who=CHAIRS, paper=PAPERS, score=st.integers(1, 10))
    def add(self, who, paper, score):
        chair, self.count = self.chairs[who], self.count + 1
        row = {
            "Paper": paper,
            "Title": TITLES[paper],
            "Reviewer": f"Late {self.count}",
            "Score": score,
        }
        self.update(
            who,
            [export(self.folder / "late.csv", [row]), "--add"],
            {(row["Reviewer"], paper): score},
        )
        assert chair.scores[row["Reviewer"], paper] == score

    @rule(who=CHAIRS, with_export=st.booleans())
    def update_again(self, who, with_export):
        self.update(who, [self.source] * with_export)

    @rule(who=CHAIRS, prefer=st.sampled_from(["mine", "theirs"]))
    def merge(self, who, prefer):
        mine, theirs = self.chairs[who], self.chairs[1 - who]
        clashes = [
            n for n in mine.words.keys() & theirs.words.keys() if mine.words[n] != theirs.words[n]
        ]
        clashes += [
            p for p in mine.corrected & theirs.corrected if mine.scores[p] != theirs.scores[p]
        ]
        asked = run("update", mine.path, theirs.path, "-o", self.folder / "asked.json")
        assert asked.exit_code == (2 if clashes else 0), asked.stderr
        loser, winner = (theirs, mine) if prefer == "mine" else (mine, theirs)
        corrected = {p: each.scores[p] for each in (loser, winner) for p in each.corrected}
        mine.scores = loser.scores | winner.scores | corrected
        mine.words, mine.notes = loser.words | winner.words, mine.notes | theirs.notes
        mine.corrected = set(corrected)
        self.update(who, [theirs.path, "--prefer", prefer])

    def update(self, who, arguments, new_scores=None):
        chair = self.chairs[who]
        chair.scores |= new_scores or {}
        sent, found = upload(chair.path, *arguments), cells(chair.path)
        assert scores(chair.path) == chair.scores
        assert found.filled("Final decision") == chair.words
        notes = found.filled("Note")
        assert {(name, line) for name in notes for line in notes[name].split("\n")} == chair.notes
        for name, row in found.rows.items():
            proposed = (
                row["xlcal proposes"] if row["xlcal proposes"] in ("accept", "reject") else None
            )
            assert sent.get(name) == (SENT[chair.words[name]] if name in chair.words else proposed)

    def teardown(self):
        if hasattr(self, "chairs"):
            for who in (0, 1):
                self.update(who, [])
            shutil.rmtree(self.folder)


TestTwoChairs = TwoChairs.TestCase
TestTwoChairs.settings = settings(max_examples=6, stateful_step_count=14, phases=[Phase.generate])
