"""The README and the manual: their examples, links and placeholders."""

import re

import pytest
from manual import blocks, check_examples
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PLACEHOLDER = re.compile(r"\b(?:OWNER|HOST)\b|\bexample\.(?:com|org)\b")


def has_examples(page):
    return any(block.language == "console" and not block.env for block in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_work_as_shown(page, tmp_path):
    check_examples(page, tmp_path)


@pytest.mark.parametrize(
    "example", ["$ echo 1\n2", "$ true\nmore", "$ false\n$ true", "$ exit\n$ echo 1\n1"]
)
def test_a_wrong_example_is_noticed(example, tmp_path):
    (tmp_path / "page.md").write_text(f"```console\n{example}\n```\n")
    with pytest.raises(AssertionError):
        check_examples(tmp_path / "page.md", tmp_path)


def test_every_example_with_a_prompt_is_one_that_a_test_runs():
    apart = {
        (page.name, block.language, block.env)
        for page in PAGES
        for block in blocks(page)
        if re.search(r"^\$ ", block.text, re.M) and (block.env or block.language != "console")
    }
    # By `make test-readme`, `make test-frameworks` and `make test-extending`.
    assert apart == {
        ("README.md", "console", "readme"),
        ("compute.md", "console", "torch"),
        ("frameworks.md", "console", "torch"),
        ("libraries.md", "console", "torch"),
        ("tutorial.md", "console", "torch"),
        ("architecture.md", "console", "checkout"),
    }


def test_nothing_that_a_user_copies_has_a_placeholder_for_an_address():
    others = [*ROOT.glob("examples/**/*.*"), *ROOT.glob("packaging/man/*"), ROOT / "action.yml"]
    assert [path.name for path in PAGES + others if PLACEHOLDER.search(path.read_text())] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page_and_a_folders_page_those_in_it():
    for page in PAGES[1:]:
        index = PAGES[0] if page.parent.name == "docs" else page.parent.with_suffix(".md")
        assert f"({page.relative_to(index.parent)})" in index.read_text()
