import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import xlcal
from tests.promises.frozen import RELEASE
from tests.working_file.chair import backups, conference, export, refused, succeed
from xlcal.backups import replace_keeping

ENDINGS = [".xlsx", ".csv", ".json"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_script_piles_up_nothing(ending, source):
    target, upload = source.with_name(f"out{ending}"), source.with_name("upload.csv")
    for count, slots in ((30, 3), (36, 4)):
        export(source, conference()[:count])
        said = succeed("process", source, "--accept", slots, "-o", target, "--hotcrp", upload)
    assert "Backup" not in said
    assert sorted(os.listdir(source.parent)) == [target.name, "reviews.csv", "upload.csv"]
    assert upload.read_text().startswith("paper,action,decision\n1,decision,accept\n")


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_stranger_gets_a_backup_of_its_own(ending, source):
    target = source.with_name(f"monday{ending}")
    for number in (1, 2):
        target.write_text(f"scores {number}")
        assert f"monday.backup-{number}{ending}" in succeed("process", source, "-o", target)
    kept = [source.with_name(name).read_text() for name in backups(source)]
    assert kept == ["scores 1", "scores 2"]


@pytest.mark.parametrize("option", ["-o", "--hotcrp"])
def test_an_edit_is_noticed_though_size_and_time_stay(option, source):
    target = source.with_name("out.csv")
    succeed("process", source, "--accept", 4, option, target)
    before, edit = target.stat(), target.read_bytes().replace(b"reject", b"accept", 1)
    target.write_bytes(edit)
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))
    succeed("process", source, "--accept", 4, option, target)
    assert source.with_name("out.backup-1.csv").read_bytes() == edit


def test_a_workbook_is_still_untouched_after_it_was_mailed(result):
    copy = shutil.copyfile(result, result.with_name("attachment.xlsx"))
    succeed("update", copy, "--accept", 5)
    assert backups(result) == []


def test_an_edited_result_is_kept_once(edited):
    typed = edited.read_bytes()
    succeed("update", edited)
    succeed("update", edited, "--accept", 5)
    succeed("process", edited.with_name("reviews.csv"))
    assert [edited.with_name(name).read_bytes() for name in backups(edited)] == [typed]


def test_a_copy_of_an_edited_result_piles_up_nothing(edited):
    for _ in range(2):
        succeed("update", edited, "-o", edited.with_name("copy.xlsx"))
    assert backups(edited) == []


def test_a_result_of_the_last_release_is_kept(source):
    target = shutil.copyfile(RELEASE / "result.xlsx", source.with_name("old.xlsx"))
    succeed("process", source, "-o", target)
    kept = source.with_name("old.backup-1.xlsx")
    assert kept.read_bytes() == (RELEASE / "result.xlsx").read_bytes()


def test_save_keeps_untouched_output_that_holds_carried_entries(edited, source, caplog):
    succeed("update", edited)
    carried = edited.read_bytes()
    backup = xlcal.save(xlcal.rank_file(source), edited)
    assert backup.read_bytes() == carried
    assert backup.name in caplog.text
    assert xlcal.save(xlcal.rank_file(source, accept=2), edited) is None


def test_a_locked_result_is_left_as_it_is(edited, monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    typed = edited.read_bytes()
    monkeypatch.setattr(Path, "replace", locked)
    assert "open in Excel, save and close it" in refused("update", edited)
    assert edited.read_bytes() == typed
    assert sorted(os.listdir(edited.parent)) == [edited.name, "reviews.csv"]


def test_a_lock_file_warns_of_unsaved_typing(result):
    result.with_name(f".~lock.{result.name}#").touch()
    assert "seems to be open" in succeed("update", result)


def test_what_is_saved_during_a_run_is_kept(tmp_path):
    target = tmp_path / "out.csv"
    replace_keeping(target, lambda draft: draft.write_text("first"))

    def slow_run(draft):
        target.write_text("typed meanwhile")
        draft.write_text("second")

    assert replace_keeping(target, slow_run).read_text() == "typed meanwhile"


def test_a_killed_run_leaves_the_old_file_whole(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("earlier")
    script = (
        "import os, pathlib, sys; from xlcal.backups import replace_keeping; "
        "replace_keeping(pathlib.Path(sys.argv[1]), lambda d: (d.write_text('ha'), os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", script, target]).returncode == 9
    assert target.read_text() == "earlier" and len(os.listdir(tmp_path)) == 2
    replace_keeping(tmp_path / "next.csv", lambda draft: draft.write_text("next"))
    assert sorted(os.listdir(tmp_path)) == ["next.csv", "out.csv"]


def test_the_draft_of_a_run_that_is_still_going_stays(tmp_path):
    def slow_run(draft):
        draft.write_text("slow")
        replace_keeping(tmp_path / "quick.csv", lambda other: other.write_text("quick"))

    replace_keeping(tmp_path / "slow.csv", slow_run)
    assert (tmp_path / "slow.csv").read_text() == "slow"


@pytest.mark.parametrize("command", ["update", "process"])
def test_a_run_that_drops_one_review_keeps_a_backup(command, result, source):
    before = result.read_bytes()
    succeed(command, *[result] * (command == "update"), export(source, conference()[1:]))
    assert [result.with_name(name).read_bytes() for name in backups(result)] == [before]


def test_an_anonymous_copy_over_an_untouched_result_keeps_its_reviews(result):
    before = result.read_bytes()
    succeed("update", result, "--anonymous", "-o", result)
    assert [result.with_name(name).read_bytes() for name in backups(result)] == [before]


def test_an_anonymous_copy_goes_beside_the_result(result):
    before = result.read_bytes()
    succeed("update", result, "--anonymous")
    assert result.read_bytes() == before and not backups(result)
    assert "anonymous copy" in refused("update", result.with_suffix(".anonymous.xlsx"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_has_a_private_backup(edited):
    edited.chmod(0o600)
    succeed("update", edited)
    assert {path.stat().st_mode & 0o777 for path in edited.parent.glob("*.xlsx")} == {0o600}
