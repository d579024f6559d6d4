"""`devcap logic update`, read back with PyYAML and held against Tensile's own output."""

import os
import resource
import shutil
import signal

import pytest
import yaml
from support import DEVCAP, ROOT, corpus, run

FILES = ROOT / "tests/devcap/logic-files"
GRID = (FILES / "aquavanjaram_Cijk_Alik_Bljk_HHS_grid.yaml").read_text()
NAME = "gfx942_Cijk_test.yaml"


def update(folder, *options, status=0, **more):
    command = [DEVCAP, "logic", "update", "--logic_path", folder, *options]
    return run(*command, status=status, **more)


def load(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def updated(folder, data):
    (folder / NAME).write_bytes(data if isinstance(data, bytes) else data.encode())
    update(folder)
    return load(folder / NAME)


def with_problem(**problem):
    data = yaml.safe_load(GRID)
    return yaml.safe_dump([*data[:4], problem, *data[5:]])


def test_real_files_become_what_tensile_makes_but_for_the_kernel_parameters(tmp_path):
    inputs = corpus("tensile/input")
    before = contents(inputs)
    done = update(inputs, "--output_path", tmp_path, status=1)
    assert "merge_logic_dict.yaml:10:13" in done.stderr and "B/B/B" in done.stderr
    assert done.stdout == "7 updated, 0 skipped, 1 failed\n"
    assert contents(inputs) == before

    references = sorted(corpus("tensile/updated").glob("*.yaml"))
    assert len(references) == 6
    for path in references:
        original, ours, theirs = (load(f / path.name) for f in (inputs, tmp_path, path.parent))
        assert ours[:5] + ours[6:] == theirs[:5] + theirs[6:]
        assert ours[5] == [
            {**solution, **{key: derived[key] for key in ("ProblemType", "ISA", "CUCount")}}
            for solution, derived in zip(original[5], theirs[5])
        ]
        header = path.read_text().split("\n- - ")[0]
        assert (tmp_path / path.name).read_text().startswith(header)


def test_all_three_forms_keep_their_form_and_a_second_pass_changes_nothing(tmp_path):
    update(FILES, "--output_path", tmp_path)
    old, grid, mapping, _ = (load(path) for path in sorted(tmp_path.iterdir()))
    assert (len(old), len(grid)) == (9, 12)
    assert old[0] == {"MinimumRequiredVersion": "4.33.0"}
    assert (old[5][0]["ISA"], old[5][0]["CUCount"]) == ([9, 0, 10], 110)
    assert (old[4]["IndexAssignmentsA"], old[4]["IndexAssignmentsB"]) == ([0, 2], [1, 2])
    assert mapping["ProblemType"] == grid[4] == grid[5][1]["ProblemType"]
    assert mapping["Solutions"] == [{"SolutionIndex": 0, "ISA": [9, 4, 2], "CUCount": None}]
    first = contents(tmp_path)
    update(tmp_path)
    assert contents(tmp_path) == first


@pytest.mark.parametrize(
    "given, expected",
    [
        ({"DataType": "h", "HighPrecisionAccumulate": 1}, {"ComputeDataType": 0, "DataTypeE": 4}),
        ({"DataType": 7, "HighPrecisionAccumulate": True}, {"ComputeDataType": 0}),
        ({"DataType": 8, "HighPrecisionAccumulate": True}, {"ComputeDataType": 6}),
        (
            {"DataType": 8, "DestDataType": 7, "ComputeDataType": 0, "UseBias": 1},
            {"BiasDataTypeList": [0, 7]},
        ),
        ({"DataType": 0, "BiasDataTypeList": [4]}, {"BiasDataTypeList": []}),
        ({"DataType": 0, "UseBias": 1, "BiasDataTypeList": [7, "S"]}, {"BiasDataTypeList": [0, 7]}),
        ({"DataType": 0, "Activation": True, "ActivationType": "relu"}, {"ActivationType": "none"}),
        (
            {"DataType": 0, "ActivationType": "all", "UseE": True},
            {"ActivationType": "none", "UseE": False},
        ),
        ({"DataType": 0, "Activation": 1, "ActivationType": "all", "Gradient": 1}, {"UseE": True}),
        (
            {"DataType": 0, "ActivationNoGuard": True, "BiasSrc": "A"},
            {"ActivationNoGuard": False, "BiasSrc": "D"},
        ),
        ({"DataType": 0, "Sparse": 2}, {"DataTypeMetadata": 8, "IndexAssignmentsMetadata": [2, 1]}),
        (
            {"DataType": 17, "DestDataType": 0, "MacDataTypeA": 17, "MacDataTypeB": 17},
            {"DataTypeA": 15, "DataTypeB": 16},
        ),
        (
            {"DataType": 18, "DestDataType": 0, "MacDataTypeA": 18, "SwizzleTensorA": True},
            {"DataTypeA": 16, "SwizzleTensorA": True},
        ),
    ],
)
def test_the_problem_type_is_completed(tmp_path, given, expected):
    problem = updated(tmp_path, with_problem(**given))[4]
    assert {key: problem[key] for key in expected} == expected


def test_unknown_content_outside_the_problem_type_survives(tmp_path):
    extra = "- {z: , q: '1', 'yes': \"a\\nb\", t: !!str 5, é: [0x1F, 1.50, ~], <<: [{m: 1}]}\n"
    extra += "- tuned: 2024-10-24 20:17:22\n"
    text = GRID.replace("SolutionIndex: 1,", "Novel: {a: [[]]}, KernelLanguage: Source,") + extra
    before, after = yaml.safe_load(text), updated(tmp_path, text)
    assert after[6:] == before[6:]
    assert after[5][1] == {**before[5][1], "ProblemType": after[4], "CUCount": None}


@pytest.mark.parametrize(
    "saved",
    [
        GRID.replace("\n", "\r\n").encode("utf-8-sig"),
        GRID.encode("utf-16"),
        f"# A title\n\n---\n{GRID}...\n---\n",
        GRID.replace("{DataType: 4,", "{<<: [{DataType: H}],").replace("true", "True"),
    ],
    ids=["windows", "utf-16", "markers", "merged"],
)
def test_how_a_file_was_saved_changes_nothing(tmp_path, saved):
    assert updated(tmp_path, saved) == updated(tmp_path, GRID)


BOMB = "".join(f"- &a{i + 1} [{f'*a{i}, ' * 9}0]\n" for i in range(12))
TOWER = "".join(f"- &a{i + 1} [*a{i}]\n" for i in range(40))
DAMAGED = {
    "1:1: expected MinimumRequiredVersion": "",
    "6:3: the file ends after 6 of at least 9": GRID[: GRID.index("- [2, 3")],
    "1:28: the version must be three numbers": GRID.replace("4.33.0", "4.33.x"),
    "3:3: expected an architecture": GRID.replace("gfx942", "[]"),
    "CUCount must be": GRID.replace("gfx942", "{Architecture: gfx942, CUCount: many}"),
    "5:23: DataType must be a data type": GRID.replace("{DataType: 4", "{DataType: 99"),
    "B/B/B": with_problem(DataType=7),
    "no DataType": with_problem(),
    "must be GEMM": with_problem(DataType=0, OperationType="Convolution"),
    "Batched must be true, false or a number": with_problem(DataType=0, Batched="maybe"),
    "BiasDataTypeList must be a list": with_problem(DataType=0, BiasDataTypeList=1),
    "BiasSrc must be": with_problem(DataType=0, Gradient=True, BiasSrc="C"),
    "a solution must be a mapping": GRID.replace("- [2, 3", "  - 1\n- [2, 3"),
    "Solutions must be a list": GRID.replace("- - {Sol", "- a: {Sol").replace(
        "  - {Sol", "  b: {Sol"
    ),
    "11:30: expected the index of one of the 2": GRID.replace("[1, 0.0]", "[2, 0.0]"),
    "a size must be": GRID.replace("[128,", "[big,"),
    "expected [[M, N": GRID.replace("[128, 128, 1, 128]", "128"),
    "expected a LibraryType": GRID.replace("GridBased", "''"),
    "the key Batched is repeated": GRID.replace("Batched", "Batched: 1, Batched"),
    "a key must be a scalar": GRID + "- {[a]: b}\n",
    "did not find expected": GRID.replace("74a1]", "74a1"),
    "2:4: control characters": GRID.replace("aqua", "a\x01"),
    "no finished anchor": GRID + "- &self [*self]\n",
    "a second document": GRID + "---\n" + GRID,
    "16:34: nested deeper than the limit of 32": GRID + "- " + "[" * 100000,
    "nested deeper": GRID + "- &a0 0\n" + TOWER,
    "limit of 256 MiB": GRID + "- &a0 0\n" + BOMB,
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_file_gets_its_place_and_stays_while_the_others_are_done(tmp_path, message):
    (tmp_path / NAME).write_text(DAMAGED[message])
    (tmp_path / "z_good.yaml").write_text(GRID)
    done = update(tmp_path, status=1)
    assert f"error: {tmp_path / NAME}:" in done.stderr and message in done.stderr
    assert (tmp_path / NAME).read_text() == DAMAGED[message]
    assert load(tmp_path / "z_good.yaml")[4]["UseBeta"] is True


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with open(tmp_path / NAME, "w") as file:
        file.truncate(129 << 20)
    assert "limit of 128 MiB" in update(tmp_path, status=1).stderr


def test_a_folder_with_nothing_to_update_is_an_error(tmp_path):
    (tmp_path / "a_logic.yml").write_text(GRID)
    assert (
        update(tmp_path, status=1).stderr == f"devcap: error: found no .yaml file in {tmp_path}\n"
    )


def test_other_yaml_files_are_named_and_left_alone(tmp_path):
    others = {
        "my_config.yaml": "a: 1\n",
        "a_template.yaml": "{{ x",
        "plain.yaml": GRID,
        "_.yaml": "",
    }
    for name, text in others.items():
        (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    os.mkfifo(tmp_path / "a_pipe.yaml")
    done = update(tmp_path)
    assert done.stdout == "0 updated, 5 skipped, 0 failed\n"
    assert all(name in done.stderr for name in others) and contents(tmp_path) == before


def test_only_an_incompatible_version_and_dropped_keys_are_warned_of(tmp_path):
    (tmp_path / NAME).write_text(GRID.replace("4.33.0", "4.0.0"))
    assert update(tmp_path).stderr == ""
    (tmp_path / NAME).write_text(
        GRID.replace("4.33.0", "5.0.0").replace("Batched", "Old: 1, Batched")
    )
    warning = update(tmp_path).stderr
    assert "version 5.0.0" in warning and warning.endswith("problem type: Old\n")
    assert "Old" not in load(tmp_path / NAME)[4]


def test_a_full_disk_leaves_the_original(tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / NAME).write_text(GRID)
    done = update(
        tmp_path, status=1, preexec_fn=limit_file_size, env={"GCOV_PREFIX": f"{tmp_path}/gcov"}
    )
    assert "cannot write" in done.stderr and contents(tmp_path) == {NAME: GRID.encode()}


def test_links_and_permissions_stay(tmp_path):
    target = tmp_path / "elsewhere.txt"
    target.write_text(GRID)
    target.chmod(0o640)
    (tmp_path / NAME).symlink_to(target)
    update(tmp_path)
    assert (tmp_path / NAME).is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert load(target)[4]["UseBeta"] is True


def test_the_output_mirrors_the_folders_and_is_not_read_as_input(tmp_path):
    shutil.copytree(FILES, tmp_path / "a/b")
    for logic_path in [tmp_path, f"{tmp_path}/"]:
        assert update(logic_path, "--output_path", tmp_path / "out").stdout.startswith("4 updated")
    assert len(list(tmp_path.glob("out/**/*.yaml"))) == len(contents(tmp_path / "out/a/b")) == 4
    single = min(FILES.glob("*.yaml"))
    update(single, "--output_path", tmp_path / "one")
    assert list(contents(tmp_path / "one")) == [single.name]


def test_global_parameters_are_literals_with_one_equals_sign(tmp_path):
    options = ["--output_path", tmp_path / "out", "--global-parameters"]
    code = "Novel=__import__('os').mkdir('ran')"
    done = update(
        FILES, *options, "CpuThreads=1", "ShowProgressBar=True", code, "--verbose", cwd=tmp_path
    )
    assert "3 of 4 files" in done.stderr and f"{code} has no effect" in done.stderr
    assert done.stdout.count("updated /") == 4 and not (tmp_path / "ran").exists()
    assert update(FILES, *options, "PrintLevel=0").stdout == ""
    for wrong in ["CpuThreads", "A=1=2", "CpuThreads=1+1"]:
        update(FILES, *options, wrong, status=2)
