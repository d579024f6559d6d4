"""What `gpufault merge` joins and what it refuses."""

import json

import pytest
from made_reports import case, results, write_report
from support import gpufault


def merge(tmp_path, *arguments, status):
    done = gpufault("merge", "--report", tmp_path / "out", *arguments, status=status)
    assert (tmp_path / "out/results.json").exists() == (status != 2)
    return done


def shards(tmp_path, *parts):
    folders = []
    for n, part in enumerate(parts):
        shard = dict(zip(["index", "count"], map(int, part.split("/"))))
        folders.append(write_report(tmp_path / f"s{n}", [case(f"c{n}")], shard=shard))
    return folders


@pytest.mark.parametrize(
    ("parts", "missing"),
    [
        (["1/3", "3/3"], "2/3"),
        (["2/2"], "1/2"),
        (["1/2", "2/3"], "2/2"),
        (["1/2", "2/2", "2/2"], "1/2"),
        (["1/2000000000"], "2/2000000000"),
    ],
)
def test_an_incomplete_set_of_shards_is_refused(tmp_path, parts, missing):
    done = merge(tmp_path, *shards(tmp_path, *parts), status=2)
    assert done.stderr == f"gpufault: error: incomplete set of shards: {missing} is missing\n"


def test_the_shards_of_several_runs_and_whole_reports_join(tmp_path):
    whole = write_report(tmp_path / "whole", [case("w", "failed")])
    done = merge(tmp_path, whole, *shards(tmp_path, "2/2", "1/2", "1/1", "1/2", "2/2"), status=1)
    assert done.stdout.endswith("5 passed, 1 failed, 0 skipped\n")
    assert "shard" not in results(tmp_path / "out")


@pytest.mark.parametrize("second", ["--filter [12] a.yaml", "b.yaml", "a.yaml b.yaml"])
def test_a_shard_of_another_run_is_refused(tmp_path, second):
    for name in "a.yaml", "b.yaml":
        (tmp_path / name).write_text("matrix: {n: [1, 2, 3, 4]}\nsteps: [run: ['true']]")
    gpufault("test", "--shard=1/2", "--report=1", "a.yaml", cwd=tmp_path, status=0)
    gpufault("test", "--shard=2/2", "--report=2", *second.split(), cwd=tmp_path, status=0)
    done = merge(tmp_path, tmp_path / "1", tmp_path / "2", status=2)
    assert "was run with other cases or options" in done.stderr


def test_a_repeated_case_is_refused_with_both_folders(tmp_path):
    a = write_report(tmp_path / "a", [case("x"), case("twice")])
    b = write_report(tmp_path / "b", [case("twice", "failed")])
    assert f"'twice': it is in '{a}' and in '{b}'" in merge(tmp_path, a, b, status=2).stderr


def test_an_interrupted_run_is_refused(tmp_path):
    cut = write_report(tmp_path / "cut", [case("x")], interrupted=True)
    assert "was interrupted" in merge(tmp_path, cut, status=2).stderr


def test_reports_without_any_case_are_no_pass(tmp_path):
    assert "no case ran" in merge(tmp_path, write_report(tmp_path / "a", []), status=2).stderr


def test_a_threshold_without_coverage_is_no_pass(tmp_path):
    done = merge(tmp_path, "--fail-under", "1", *shards(tmp_path, "1/1"), status=2)
    assert "needs reports made with --coverage" in done.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "has no results.json"),
        ("", "results.json:1:0: not JSON"),
        ('{"version": 1,\n "cases": [{"name": "a"', "results.json:2:23: not JSON"),
        ("[]", "'version' is missing or damaged"),
        ('{"version": 2, "cases": []}', "version 2 of the format"),
        ({"cases": [case("a"), case("b", "fine")]}, "case 2: 'outcome'"),
        ({"cases": [case("a", faults=[1])]}, "case 1: 'faults'"),
        ({"cases": [case(None)]}, "case 1: 'name'"),
        ({"cases": [], "shard": {"index": 3, "count": 2}}, "'shard'"),
        ({"cases": [], "coverage": {"root": "/", "files": [{}]}}, "'files'"),
    ],
)
def test_a_damaged_report_is_refused_with_the_cause(tmp_path, text, complaint):
    if text is not None:
        text = text if isinstance(text, str) else json.dumps({"version": 1, **text})
        (tmp_path / "results.json").write_text(text)
    assert complaint in merge(tmp_path, tmp_path, status=2).stderr


def test_a_report_saved_by_an_editor_or_a_later_release_is_read(tmp_path):
    text = json.dumps({"cases": [case("é", later=1)], "later": {}, "version": 1}, indent=2)
    (tmp_path / "results.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    merge(tmp_path, tmp_path, status=0)
    assert results(tmp_path / "out")["cases"] == [case("é")]
