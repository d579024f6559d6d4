"""The fuzzers' inputs, which include all that ever broke a parser."""

import pytest
from support import BUILD, ROOT, run

SEEDS = ROOT / "tests/fuzz/seeds"


@pytest.mark.parametrize("name", sorted(path.name for path in SEEDS.iterdir()))
def test_every_kept_input_is_handled(name, tmp_path):
    run(BUILD / "tests/fuzz" / name, *sorted((SEEDS / name).iterdir()), cwd=tmp_path, status=0)
