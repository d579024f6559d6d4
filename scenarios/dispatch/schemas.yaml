name: a schema parses
matrix:
  include:
    - {schema: "ns::f.out", results: 0}
    - {schema: "f() -> Tensor", results: 1}
    - {schema: "f(Tensor(a! -> b|c) x, Tensor(*) y, Tensor! z) -> Tensor(a) out", results: 1}
    - {schema: "f((int, (float, bool)?) t, number n, None u) -> (Tensor values, int[2])", results: 2}
    - {schema: "f(...) -> (int, ...)", results: 1}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *zip(const char *, const char **)"]
steps:
  - {call: zip, args: ["${{ matrix.schema }}", []], returns: "-> ${{ matrix.results }}"}
---
name: a malformed schema gets its column
matrix:
  include:
    - {schema: "(int x) -> ()", error: name at column 1}
    - {schema: "f(double x) -> ()", error: "`float` for `double` at column 3"}
    - {schema: "f(int64_t x) -> ()", error: "`int` for `int64_t` at column 3"}
    - {schema: "f(SymInt x) -> ()", error: unknown type at column 3}
    - {schema: "f(int[] x) -> ()", error: length of the list at column 7}
    - {schema: "f(int[2 x) -> ()", error: "at column 9"}
    - {schema: "f(int[2] x=[1,1]) -> ()", error: list cannot be a default at column 12}
    - {schema: "f(bool x=True) -> ()", error: at column 10}
    - {schema: "f(int x=1.5) -> ()", error: does not suit the type at column 9}
    - {schema: "f(int x=) -> ()", error: default value at column 9}
    - {schema: "f(int x=9223372036854775808) -> ()", error: out of range}
    - {schema: "f(str x='a) -> ()", error: no closing quote at column 9}
    - {schema: "f(int) -> ()", error: name at column 6}
    - {schema: "f(int x, int x) -> ()", error: earlier parameter has this name at column 14}
    - {schema: "f(..., int x) -> ()", error: must come last}
    - {schema: "f(int x=1, ...) -> ()", error: cannot have defaults}
    - {schema: "f(Tensor() x) -> ()", error: alias set at column 10}
    - {schema: "f(Tensor(a x) -> ()", error: after the alias}
    - {schema: "f((int, what) x) -> ()", error: unknown type at column 9}
    - {schema: "f(int x y) -> ()", error: at column 9}
    - {schema: "f(int x)", error: "`->` at column 9"}
    - {schema: "f() -> ", error: expected a type}
    - {schema: "f() -> () more", error: unexpected text at column 11}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *define(const char *)"]
steps:
  - {call: define, args: ["${{ matrix.schema }}"], returns: {match: "^INVALID: .*${{ matrix.error }}.* of the schema `"}}
