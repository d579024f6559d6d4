"""The README's first example, on the DeepSpeed that has the bug: `make test-readme`."""

from manual import check_examples
from support import ROOT


def test_it_works_as_shown_with_the_packages_that_it_names(tmp_path):
    _, *packages = (ROOT / "tests/readme/readme.in").read_text().splitlines()
    assert f"`pip install {' '.join(packages)}`" in (ROOT / "README.md").read_text()
    check_examples(ROOT / "README.md", tmp_path, env="readme")
