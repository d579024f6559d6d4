"""What the tables' generator makes of a prototype, and what it refuses."""

import functions
import headers
import origin
import pytest
import toy
from support import run

STATUS = "typedef enum { TOY_OK, TOY_BAD } toyStatus;\n"


def rows(*releases, has_majors=False):
    """The rows of toyCall, from pairs of a release and its header."""
    declared = [headers.parse(release, [], STATUS + text, []) for release, text in releases]
    exports = {"toyCall": functions.Export(0)}
    api = functions.Api(exports, declared, "toyStatus", "toy", other=1, has_majors=has_majors)
    return list(functions.rows(api))


@pytest.mark.parametrize(
    ("parameters", "kinds"),
    [
        (", ".join(["int"] * 40), ", ".join(["INT"] * 40)),
        ("float, double, char, short, long", "FLOAT, DOUBLE, BYTE, SHORT, SIZE"),
        ("struct big { long a; char b[20]; } x", "STRUCT(big, 8, uint64_t[4])"),
        ("struct pair { float x, y; } x", "STRUCT(pair, 4, float[2])"),
        ("struct mixed { double x; int y; } x", "STRUCT(mixed, 8, double[1], uint64_t[1])"),
    ],
)
def test_every_parameter_is_in_the_row(parameters, kinds):
    assert rows((1000, f"toyStatus toyCall({parameters});")) == [
        f'FUNCTION(toyCall, 0, 0, "", CALL, CODE, ({kinds}), (1))'
    ]


@pytest.mark.parametrize(
    ("declaration", "why"),
    [
        ("toyStatus toyCall(const char *, ...);", "variable number of arguments"),
        ("toyStatus toyCall(long double);", "long double"),
        ("toyStatus toyCall(__int128);", "__int128"),
        ("toyStatus toyCall(float _Complex);", "_Complex"),
        ("long double toyCall(void);", "long double"),
        ("typedef float v __attribute__((vector_size(16))); toyStatus toyCall(v);", "'v'"),
        ("struct s { long double x; }; toyStatus toyCall(struct s);", "struct s"),
        (
            "struct __attribute__((packed)) s { char c; int x; }; toyStatus toyCall(struct s);",
            "by value",
        ),
        ("struct s; toyStatus toyCall(struct s);", "by value"),
        ("toyStatus toyCall(unknown_t x);", "unknown type name"),
        ("#include <absent.h>", "absent.h"),
    ],
)
def test_what_the_gate_cannot_carry_is_refused(declaration, why):
    with pytest.raises(headers.Refusal, match=why):
        rows((1000, declaration))


def test_parameters_may_change_only_with_the_soname():
    old, new = "toyStatus toyCall(int);", "toyStatus toyCall(int, float);"
    assert rows((1000, old), (2010, new), has_majors=True) == [
        'FUNCTION(toyCall, 0, 2000, "", CALL, CODE, (INT), (1))',
        'FUNCTION(toyCall, 2000, 0, "", CALL, CODE, (INT, FLOAT), (1))',
    ]
    with pytest.raises(headers.Refusal, match="toyCall: its parameters differ"):
        rows((1000, old), (1010, new), has_majors=True)


def test_the_gate_carries_every_kind_of_signature(tmp_path):
    assert run(toy.build_caller(tmp_path), status=0).stdout == toy.PRINTED


@pytest.mark.parametrize(
    "text",
    [
        "packages: {a: 1.0}\nheaders: [a.h]\nstatus: s",
        "packages: {a: [1.0]}\nheaders: a.h\nstatus: s",
        "packages: [a]\nheaders: [a.h]\nstatus: s",
        "packages: {a: [1.0]}\nheader: [a.h]\nstatus: s",
        "packages: [",
        "",
    ],
)
def test_a_slip_in_an_origin_is_refused_with_the_files_name(text, tmp_path):
    (tmp_path / "origin.yaml").write_text(text)
    with pytest.raises(headers.Refusal, match="origin.yaml"):
        origin.read_origin(tmp_path / "origin.yaml")
