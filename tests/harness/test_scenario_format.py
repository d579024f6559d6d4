"""Reading scenarios: matrices, substitution, selection, bad input and the JSON Schema."""

import json
import re

import jsonschema
import pytest
import yaml
from scenario_support import reported, write
from support import ROOT, gpufault

RUN = "steps: [run: ['true']]"
CALL = "library: libc.so.6\ndeclare: {}\nsteps: [{}]"
SCHEMA = json.loads((ROOT / "schema/scenario.schema.json").read_text())


def names(folder, *arguments, **options):
    return gpufault(
        "test", "--list", *arguments, cwd=folder, status=0, **options
    ).stdout.splitlines()


def test_a_matrix_is_its_combinations_less_exclude_plus_include(tmp_path):
    text = """
        name: x
        matrix:
          gpu: [thor, h100]
          fault: [none, no-gpu, [no-nvml, gpu-lost]]
          exclude: [{gpu: h100, fault: no-gpu}, {fault: [no-nvml, gpu-lost], gpu: thor}]
          include: [{gpu: t4, want: {a: 1}}, {gpu: thor, fault: none}]
        """
    write(tmp_path, text, RUN)
    assert names(tmp_path, "s.yaml") == [
        "x[thor-none]",
        "x[thor-no-gpu]",
        "x[h100-none]",
        "x[h100-no-nvml,gpu-lost]",
        "x[t4-a=1]",
        "x[thor-none] #2",
    ]


def test_substitution_keeps_types_and_has_defaults(tmp_path):
    text = """
        matrix:
          n: [2]
          gpu: ["t4:count=${{ matrix.n }}"]
          row: [{words: [echo, "${{ env.WORD }}"]}]
        steps:
          - run: ${{ matrix.row.words }}
            stdout: ^\\$\\{\\{ env.HOME }}$
          - run: [sh, -c, "echo $GPUFAULT_GPU ${{ env.UNSET || matrix.other || 'else' }}"]
            stdout: ^t4:count=2 else$
          - {python: "${{ matrix.n }} * 1", returns: "${{ matrix.n }}"}
        """
    write(tmp_path, text)
    gpufault("test", "s.yaml", cwd=tmp_path, env={"WORD": "${{ env.HOME }}"}, status=0)


def test_a_folder_gives_its_scenarios_once_and_in_order(tmp_path):
    for name in "b.yaml", "a/z.YML", ".hidden/c.yaml", "d.txt":
        write(tmp_path, RUN, name=name)
    write(tmp_path, "vendor: nvidia\ncc: 9.0", name="profile.yaml")
    write(tmp_path, "- some data", name="data.yaml")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    done = gpufault("test", "--list", ".", "b.yaml", cwd=tmp_path, status=0)
    assert done.stdout.split() == ["z", "b"]
    assert done.stderr == "gpufault: warning: ./data.yaml holds no scenario, and was passed over\n"


@pytest.mark.parametrize("text", [f"- name: x\n  {RUN}", RUN.capitalize()])
def test_a_miswritten_scenario_in_a_folder_is_not_passed_over(tmp_path, text):
    write(tmp_path, RUN, name="good.yaml")
    write(tmp_path, text)
    assert "s.yaml:1:1: " in gpufault("test", ".", cwd=tmp_path, status=2).stderr


def test_a_named_file_must_hold_a_scenario(tmp_path):
    write(tmp_path, RUN, name="good.yaml")
    write(tmp_path, "# nothing")
    done = gpufault("test", "good.yaml", "s.yaml", cwd=tmp_path, status=2)
    assert done.stderr == "gpufault: error: s.yaml holds no scenario\n"


@pytest.mark.parametrize("sweep", ["sweep: false", "matrix: {include: [gpu: t4, sweep: true]}"])
def test_on_fault_may_stay_where_the_sweep_is_turned_off(tmp_path, sweep):
    write(tmp_path, sweep, "steps: [{run: [a], on_fault: {exit: 1}}]")
    assert names(tmp_path, "s.yaml")


def test_a_declaration_may_keep_its_c_linkage(tmp_path):
    step = "{call: abs, args: [-2], returns: 2}"
    write(tmp_path, CALL.format('extern "C" int abs(int);', step))
    assert reported(tmp_path, "test", "s.yaml").outcomes == {"s": "passed"}


def test_a_mark_crlf_and_empty_documents_change_nothing(tmp_path):
    text = "---\n# nothing\n---\nname: x\nsteps:\n  - python: |\n      a = 1\n      a\n"
    text += "    returns: 1\n---\n"
    (tmp_path / "s.yaml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert reported(tmp_path, "test", "s.yaml").outcomes == {"x": "passed"}


def test_shards_split_the_filtered_cases_and_merge_into_the_whole_report(tmp_path):
    write(tmp_path, f"matrix: {{n: {list(range(30))}}}", RUN)
    flags = ["--filter", r"\[.?[0-6]\]", "s.yaml"]
    shards = [names(tmp_path, "--shard", f"{i}/4", *flags) for i in (1, 2, 3, 4)]
    assert sorted(map(len, shards)) == [5, 5, 5, 6]
    assert sorted(sum(shards, [])) == sorted(names(tmp_path, *flags))
    for i in 1, 2:
        gpufault("test", "--shard", f"{i}/2", "--report", i, *flags, cwd=tmp_path, status=0)
    gpufault("merge", "--report", "merged", 1, 2, cwd=tmp_path, status=0)
    reported(tmp_path, "test", *flags)
    merged, whole = ((tmp_path / f / "results.json").read_text() for f in ("merged", "report"))
    assert merged == whole


# What the schema must refuse too.
BAD_SHAPES = [
    (f"gpus: t4\n{RUN}", "1:1: unknown key 'gpus'; did you mean 'gpu'?"),
    ("name: x", "1:1: this scenario has no steps"),
    ("steps: []", "1:8: this scenario has no steps"),
    (f"version: 2\nnew: 1\n{RUN}", "1:10: this gpufault reads scenarios of version 1"),
    ("- run: [a]", "1:1: a scenario must be a mapping, not a list"),
    ("steps: [pyton: x]", "1:9: unknown key 'pyton'; did you mean 'python'?"),
    ("steps: [returns: 1]", "1:9: a step needs one of"),
    ("steps: [{python: x, run: [a]}]", "1:9: python and run are two steps"),
    ("steps: [{python: x, return: 1}]", "1:21: unknown key 'return'; did you mean 'returns'?"),
    (
        "steps: [{run: [a], returns: 1}]",
        "1:20: a run step has no 'returns'; it takes on_fault, exit,",
    ),
    ("steps: [{run: [a], timeout: 1}]", "1:20: 'timeout' belongs to the scenario, not to a step"),
    ("steps: [{python: x, on_fault: {exit: 1}}]", "1:32: the on_fault of a python step has no"),
    ("steps: [{run: [a], on_fault: {exits: 1}}]", "1:31: unknown key 'exits'; did you mean 'exit'"),
    ("steps: [{run: [a], on_fault: []}]", "1:30: nothing can meet an empty list"),
    ("steps: [{run: [a], on_fault: [[exit: 1]]}]", "1:31: the lists of on_fault do not nest"),
    ("steps: [{run: [a], on_fault: [exit: 1, {}]}]", "1:40: this entry of on_fault expects no"),
    ("steps: [{python: x, on_fault: [cuda, cpu]}]", "1:32: on_fault must be a mapping such as"),
    ("steps: [{python: x, on_fault: [null]}]", "1:32: on_fault must be a mapping such as"),
    ("steps: [{python: x, on_fault: [exit: 1]}]", "1:32: the on_fault of a python step has no"),
    (f"steps: [{{run: [a], on_fault: [{'exit: 1, ' * 17}]}}]", "more entries than the limit of 16"),
    ("steps: [run: ./app --list]", "1:14: run takes a list of words"),
    ("steps: [{run: [a], exit: 256}]", "1:26: '256' is not an exit status"),
    ("steps: [{run: [a], stdout: }]", "stdout must be a single value, not null"),
    ("steps: [{run: [a], calls: {cudaFree: 1-3}}]", "1:38: a count is written 2, 1+ or 1..3"),
    ("steps: [{python: x, match: y}]", "1:28: match is about an exception's text"),
    ("steps: [{python: x, returns: 1, raises: E}]", "1:30: a step either returns or raises"),
    (f"timeout: 0\n{RUN}", "1:10: timeout must be a number of seconds above 0"),
    (f"timeout: 0s\n{RUN}", "1:10: timeout must be a number of seconds above 0"),
    (f"timeout: [1]\n{RUN}", "1:10: timeout must be a number of seconds above 0"),
    (f"sweep: maybe\n{RUN}", "1:8: sweep must be true or false"),
    (f"allow: pending\n{RUN}", "1:8: unknown finding 'pending'; did you mean 'pending-error'?"),
    (f"deny: unfired-rule\n{RUN}", "1:7: unknown warning 'unfired-rule'"),
    (f"xfail: {{match: x}}\n{RUN}", "1:8: xfail needs a reason"),
    (f"env: [A]\n{RUN}", "1:6: env must be a mapping"),
    (f"matrix: {{gpu: []}}\n{RUN}", "1:15: 'gpu' has no values"),
]

BAD_MEANINGS = [
    ("steps: [{python: x, on_fault: [calls: {}]}]", "1:32: this entry of on_fault expects nothing"),
    ("steps: [{run: [a], on_fault: {exit: 1}}]", "1:9: on_fault is checked only in a sweep"),
    (f"```yaml\n{RUN}\n```", "remove the Markdown fence"),
    (f"name:\u00a0x\n{RUN}", "no-break spaces"),
    (f"gpu: h100+thr\n{RUN}", "1:11: unknown GPU 'thr'; did you mean 'thor'?"),
    (f"matrix:\n  gpu: [t4, h10]\n{RUN}", "2:13: unknown GPU 'h10'"),
    (f"fault: [none, no-gpus]\n{RUN}", "1:15: unknown fault 'no-gpus'; did you mean 'no-gpu'?"),
    ("steps: [fault: cudaFree:error=cudaErrorNoDevise]", "1:31: unknown"),
    ("steps: [{run: [a], calls: {cudaMaloc: 1}}]", "1:28: unknown function 'cudaMaloc'"),
    ("steps: [{run: [a], exit: SIGABORT}]", "1:26: unknown signal 'SIGABORT'; did you mean"),
    ("steps: [{run: [a], stdout: (}]", "1:28: Error while compiling regular expression"),
    (f"gpu: t4\ngpu: t4\n{RUN}", "2:1: repeated key 'gpu'"),
    (f"matrix: {{gpus: [t4]}}\n{RUN}", "1:10: nothing uses the matrix key 'gpus'; did you mean"),
    (f"matrix: {{a: [xy], exclude: [a: xz]}}\n{RUN}", "1:32: unknown matrix value 'xz'"),
    (f"matrix: {{a: [x], exclude: [a: x]}}\n{RUN}", "1:9: this matrix makes no case"),
    ("matrix: {want: [1]}\nname: a ${{ matrix.wnt }}", "2:9: unknown matrix key 'wnt'; did you"),
    ("name: ${{ env.UNSET }}", "1:7: the environment variable UNSET is not set"),
    ("name: ${{ gpu }}", "1:7: expected ${{ matrix.KEY }} or ${{ env.NAME }}"),
    ("matrix: {name: ['${{ matrix.name }}']}", "matrix values use one another"),
    (f"requires: torch<2\n{RUN}", "1:11: a requirement is"),
    ("steps: [call: f]", "1:15: a call step needs the scenario's 'library'"),
    (CALL.format("int abs(int)", "call: abz"), "3:15: unknown function 'abz'; did you mean 'abs'?"),
    (CALL.format("int abs(int)", "call: abs"), "3:15: abs takes 1 argument, not 0"),
    (CALL.format("int f(itn)", "call: f"), "2:16: unknown type 'itn'; did you mean 'int'?"),
    (CALL.format("int f(struct s)", "call: f"), "2:16: a struct passed by value needs"),
    (CALL.format("int f(int, ...)", "call: f"), "2:21: a variadic function needs"),
    (CALL.format("int f(void (*)(int))", "call: f"), "2:21: a callback needs"),
    (CALL.format("short long f()", "call: f"), "2:10: these words make no C type"),
    (CALL.format("void f()", "{call: f, returns: 1}"), "3:28: f returns nothing"),
    (CALL.format("int f(uint8_t)", "{call: f, args: [256]}"), "3:26: '256' is not a value of type"),
    (CALL.format("int f(unsigned)", "{call: f, args: [-1]}"), "3:26: '-1' is not a value of type"),
    (CALL.format("int f(int *)", "{call: f, args: [1]}"), "3:26: this parameter is a pointer"),
    (CALL.format("int f(void *)", "{call: f, args: [out: x]}"), "give this output a size"),
    (CALL.format("int f(int)", "{call: f, args: [ref: x]}"), "3:31: unknown output 'x'"),
]

TEN = str(list(range(10)))
PAST_LIMITS = [
    ("matrix: {" + ", ".join(f"k{i}: {TEN}" for i in range(30)) + "}", "limit of 1000000"),
    (("---\nmatrix: {" + ", ".join(f"k{i}: {TEN}" for i in range(6)) + "}\n") * 2, "of 1000000"),
    ("steps: [" + "fault: none, " * 10_001 + "]", "limit of 10000"),
    ("name: " + "[" * 100_000, "limit of 64 levels"),
    ("#" * (16 << 20) + "\n", "limit of 16 MiB"),
    (
        "- &a0 [x]\n" + "".join(f"- &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(20)),
        "aliases expand to more than the limit",
    ),
    (f"matrix: {{a: [{'x' * 100_000}]}}\nsetup: {'${{ matrix.a }}' * 1000}", "limit of 64 MiB"),
    (CALL.format("int f(int *)", "{call: f, args: [{out: x, size: 9000000}]}"), "limit of 16 MiB"),
]
BAD = BAD_SHAPES + BAD_MEANINGS + PAST_LIMITS


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message for _, message in BAD])
def test_bad_input_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(text)
    done = gpufault("test", "s.yaml", cwd=tmp_path, status=2)
    assert re.match(r"gpufault: error: s\.yaml:\d+:\d+: ", done.stderr)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a scenario file"),
        ("absent.yaml", "cannot read absent.yaml"),
        ("empty", "found no scenario"),
        ("--filter nothing s.yaml", "no case matches"),
        ("--filter nothing --shard 1/2 s.yaml", "no case matches"),
        ("--filter ( s.yaml", "--filter: "),
        ("--shard 0/2 s.yaml", "--shard takes I/N"),
        ("--shard 3/2 s.yaml", "--shard takes I/N"),
        ("--jobs 0 s.yaml", "--jobs takes"),
        ("--allow unfired s.yaml", "did you mean 'unfired-rule'?"),
        ("--python ./absent s.yaml", "--python takes"),
        ("--job 2 s.yaml", "did you mean '--jobs'?"),
    ],
)
def test_bad_usage_exits_2(tmp_path, arguments, message):
    write(tmp_path, RUN)
    (tmp_path / "empty").mkdir()
    assert message in gpufault("test", *arguments.split(), cwd=tmp_path, status=2).stderr


def is_valid(document):
    return jsonschema.Draft202012Validator(SCHEMA).is_valid(document)


def test_the_schema_accepts_every_scenario_that_is_shipped():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    files = [*ROOT.glob("scenarios/**/*.yaml"), *ROOT.glob("tests/fuzz/seeds/scenario/*")]
    loaded = [(file, each) for file in files for each in yaml.safe_load_all(file.read_text())]
    scenarios = [(file, each) for file, each in loaded if each and "steps" in each]
    assert scenarios
    assert [(file, each.get("name")) for file, each in scenarios if not is_valid(each)] == []


def test_the_schema_accepts_the_timeouts_that_the_manual_shows():
    assert all(is_valid(yaml.safe_load(f"timeout: {t}\n{RUN}")) for t in ("30", "0.5s", "inf"))


def test_the_schema_refuses_the_shapes_that_the_parser_refuses():
    assert [text for text, _ in BAD_SHAPES if is_valid(yaml.safe_load(text))] == []


def test_the_schema_and_the_parser_know_the_same_keys():
    def words(text):
        return set(re.findall(r'"(\w+)"', text))

    source = (ROOT / "harness/scenario/case.c").read_text()
    assert words(re.search(r"scenario_keys\[\] = (.*?);", source, re.S)[1]) == set(
        SCHEMA["properties"]
    )
    source = (ROOT / "harness/scenario/steps.c").read_text()
    common = words(re.search(r"#define ANY_STEP.*", source)[0])
    kinds = dict(re.findall(r'\{KEYS\("(\w+)"(.*?)\)', source))
    assert set(kinds) == {"call", "python", "run", "fault"}
    for kind, keys in kinds.items():
        assert {kind} | words(keys) | common == set(SCHEMA["$defs"][kind]["properties"])


def test_a_large_mapping_gives_each_of_its_fields_and_can_be_excluded_in_any_order(tmp_path):
    pairs = [f"k{i * 7 % 1000}: {i * 7 % 1000}" for i in range(1000)]
    fields = ", ".join(f"${{{{ matrix.m.k{i} }}}}" for i in range(1000))
    text = f"""
        matrix:
          m: [{{{", ".join(pairs)}}}]
          n: [null, {{{", ".join(pairs)}}}, 'null', kept]
          exclude: [n: null, n: {{{", ".join(reversed(pairs))}}}]
        steps:
          - python: "[{fields}, ${{{{ matrix.m.k || '1000' }}}}] == list(range(1001))"
            returns: true
        """
    write(tmp_path, text)
    only = reported(tmp_path, "test", "s.yaml", status=0).only
    assert only["name"].endswith("-kept]")
