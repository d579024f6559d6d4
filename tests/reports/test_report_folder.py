"""A report folder is changed as a whole or not at all, and other people's files are safe in it."""

import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from made_reports import case, contents, render, results, write_report
from support import gpufault

FILES = ["index.html", "junit.xml", "results.json"]


def coverage_of(folder, name):
    (folder / name).write_text("int x;\n")
    file = {"path": name, "fault_only": [], "counts": [[1, 1]], "functions": []}
    return {"root": str(folder), "files": [file]}


@pytest.mark.parametrize("limit", [0, 100, 10000])
def test_a_failed_write_leaves_the_earlier_report_whole(tmp_path, limit):
    render(tmp_path, [case("earlier")], status=0)
    before = contents(tmp_path / "out")
    done = gpufault(
        *("merge", "--report", tmp_path / "out", write_report(tmp_path / "new", [case("later")])),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        status=2,
    )
    assert f"gpufault: error: cannot write '{tmp_path}/out/" in done.stderr
    assert "File too large" in done.stderr
    assert contents(tmp_path / "out") == before
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == FILES


@pytest.mark.parametrize("folder", ["in/results.json", "in/results.json/below", ""])
def test_a_folder_that_cannot_be_made_is_named(tmp_path, folder):
    write_report(tmp_path / "in", [case("a")])
    done = gpufault("merge", "--report", folder, "in", cwd=tmp_path, status=2)
    assert done.stderr.startswith(f"gpufault: error: cannot write to the report folder '{folder}'")


@pytest.mark.parametrize(
    "name", [*FILES, "coverage.info", "coverage/index.html", "coverage/gcov.css"]
)
def test_a_file_that_gpufault_did_not_write_is_not_replaced(tmp_path, name):
    (tmp_path / "out/coverage").mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    done = render(tmp_path, [case("a")], coverage=coverage_of(tmp_path, "a.c"), status=2)
    assert f"'out/{name}' is in the way" in done.stderr
    assert contents(tmp_path / "out") == {name: b"mine"}


def test_a_new_report_removes_only_the_earlier_ones_files(tmp_path):
    out = tmp_path / "out"
    render(tmp_path, [case("a")], coverage=coverage_of(tmp_path, "a.c"), status=0)
    assert any(out.glob("coverage/**/a.c.gcov.html"))
    mine = ["coverage/notes.html", "notes.txt"]
    for name in mine:
        (out / name).write_text("mine")

    other = write_report(tmp_path / "b", [case("b")], coverage=coverage_of(tmp_path, "b.c"))
    gpufault("merge", "--report", out, other, status=0)
    assert [path.name for path in out.glob("coverage/**/*.gcov.html")] == ["b.c.gcov.html"]

    gpufault("merge", "--report", out, write_report(tmp_path / "c", [case("c")]), status=0)
    assert sorted(contents(out)) == sorted(FILES + mine)


def test_runs_that_share_a_folder_leave_one_whole_report(tmp_path):
    sources = [write_report(tmp_path / f"in{i}", [case(f"only-{i}")]) for i in range(8)]
    out = tmp_path / "out"
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda source: gpufault("merge", "--report", out, source, status=0), sources))
    name = results(out)["cases"][0]["name"].encode()
    assert {file: name in text for file, text in contents(out).items()} == dict.fromkeys(
        FILES, True
    )
