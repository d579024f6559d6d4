"""`call` steps pass and check C's types."""

import pytest
from scenario_support import scenario

TYPES = """
library: ${{ env.BUILD }}/tests/subjects/libtypes.so
declare:
  - bool echo_bool(_Bool)
  - char echo_char(char c);
  - signed char echo_int8(int8_t)
  - unsigned short int echo_uint16(uint16_t)
  - enum colour echo_int(const int)
  - long long echo_int64(int64_t)
  - size_t echo_uint64(long unsigned)
  - float echo_float(float)
  - double echo_double(double)
  - long double echo_extended(long double)
  - extern const char *echo_text(char const *const text)
  - double mix(int8_t, float, int64_t, double, int, int, int, int, int, float)
  - long sum(const int values[], size_t count)
  - void squares(int *, size_t)
  - int join(char *, size_t, const char *const *)
  - void box_new(struct box **, int)
  - int box_content(const box_t *)
  - void name_of(const char **)
  - size_t length_of(const char *)
"""


@pytest.mark.parametrize(
    ("function", "value", "other", "shown"),
    [
        ("bool", "true", "false", "true"),
        ("char", "a", "b", "97"),
        ("int8", "-128", "127", "-128"),
        ("uint16", "0xffff", "0x7fff", "65535"),
        ("int", "cudaErrorNoDevice", "101", "100"),
        ("int64", "-9223372036854775808", "0", "-9223372036854775808"),
        ("uint64", "18446744073709551615", "4294967295", "18446744073709551615"),
        ("float", "0.1", "0.10000001", "0.1"),
        ("double", "0.30000000000000004", "0.3", "0.30000000000000004"),
        ("double", ".nan", ".inf", "nan"),
        ("extended", "0.1", "0.10000000000000001", "0.1"),
        ("text", "héllo", "héll", '"héllo"'),
        ("text", "null", "''", "null"),
        ("text", "sm_110", "{match: ^sm_9}", '"sm_110"'),
    ],
)
def test_a_value_comes_back_as_itself_and_as_nothing_else(tmp_path, function, value, other, shown):
    ran = scenario(
        tmp_path,
        TYPES,
        f"""
        steps:
          - {{call: echo_{function}, args: [{value}], returns: {value}}}
          - {{call: echo_{function}, args: [{value}], returns: {{not: {other}}}}}
          - {{call: echo_{function}, args: [{value}], returns: {other}}}
        """,
    )
    last_line = len((tmp_path / "s.yaml").read_text().splitlines())
    assert (ran.only["line"], ran.only["actual"]) == (last_line, shown)


def test_arrays_outputs_and_handles_are_passed_on(tmp_path):
    ran = scenario(
        tmp_path,
        TYPES,
        """
        steps:
          - {call: mix, args: [-1, 0.5, 4294967296, 0.25, 1, 2, 3, 4, 5, 8], returns: 4294967318.75}
          - {call: sum, args: [[9, -10, 12], 3], returns: 11}
          - {call: squares, args: [{out: all, size: 4}, 4], outputs: {all: [0, 1, 4, 9]}}
          - {call: sum, args: [{ref: all}, 4], returns: 14}
          - call: join
            args: [{out: text, size: 32}, 32, [a, '', 3]]
            outputs: {text: <a><><3>}
          - {call: length_of, args: [{ref: text}], returns: 8}
          - {call: box_new, args: [{out: box}, -7], outputs: {box: {not: null}}}
          - {call: box_content, args: [{ref: box}], save: content}
          - {call: echo_int64, args: [{ref: content}], returns: -7}
          - {call: name_of, args: [{out: name}], outputs: {name: a name}}
          - {call: echo_text, args: [{ref: name}], returns: {match: name$}}
          - {call: squares, args: [{ref: all}, 2], outputs: {all: [0, 1, 4, 8]}}
        """,
    )
    assert ran.only["message"] == "all of squares: expected [0, 1, 4, 8], got [0, 1, 4, 9]"


def test_a_text_larger_than_a_packet_goes_both_ways(tmp_path):
    text = "0123456789" * 100_000
    steps = f"steps: [{{call: echo_text, args: [x{text}], returns: x{text}}}]"
    assert scenario(tmp_path, TYPES, steps).only["outcome"] == "passed"
