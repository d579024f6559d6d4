"""Holds `devcap_expr` against SymPy, on seeded random expressions."""

import random
import re
import subprocess

import pytest
import sympy
from support import BUILD
from sympy import Abs, Add, Integer, Mul, Symbol

ASSUMED = {"i": {"integer": True}, "n": {"integer": True, "nonnegative": True}}
SYMBOLS = {name: Symbol(name, **ASSUMED.get(name, {})) for name in ["a", "b", "c", "x10", "i", "n"]}


class Identity(sympy.Function):
    nargs = 1

    def _sympystr(self, printer):
        """SymPy would take it for its own matrix of that name."""
        return f"Identity({printer.doprint(self.args[0])})"


def inductor(e):
    """The rules of Inductor's printer, over SymPy's own canonical form and ordinary printer."""

    def negated(e):
        return e.args[1] if e.is_Mul and len(e.args) == 2 and e.args[0] == -1 else None

    if negated(e) is not None:
        return "-" + inductor(negated(e))
    if e.is_Add and len(e.args) == 2 and negated(e.args[1]) is not None:
        return f"{inductor(e.args[0])} - {inductor(negated(e.args[1]))}"
    if isinstance(e, (Add, Mul)):
        parts = [f"({inductor(arg)})" if arg.is_Add else inductor(arg) for arg in e.args]
        return (" + " if e.is_Add else " * ").join(parts)
    return f"Identity({inductor(e.args[0])})" if isinstance(e, Identity) else str(e)


def generate(chance, depth, names, forms):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(names) if chance.random() < 0.7 else str(chance.randint(0, 5))
    return re.sub("@", lambda _: generate(chance, depth - 1, names, forms), chance.choice(forms))


def to_sympy(text):
    """Python evaluates it, so the operations happen in the order that a user's would."""
    code = re.sub(r"\{.*?\}", "", re.sub(r"\b(\d+)\b", r"Integer(\1)", text))
    return eval(code, {**SYMBOLS, "Integer": Integer, "Abs": Abs, "Identity": Identity})


def ours(cases):
    """Each case is an expression, then keys and values in turn."""
    lines = "".join("\t".join(case) + "\n" for case in cases)
    for name, facts in ASSUMED.items():
        lines = re.sub(rf"\b{name}\b", f"{name}{{{','.join(facts)}}}", lines)
    program = BUILD / "tests/devcap/expressions"
    done = subprocess.run([program], input=lines, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def answered(cases):
    """The cases with our answers, less the few that divide by zero or overflow."""
    pairs = list(zip(cases, ours(cases)))
    kept = [pair for pair in pairs if not re.match("error: (division by zero|overflow)", pair[1])]
    assert len(kept) > 0.75 * len(cases)
    return kept


FORMS = ["@+@", "@-@", "(@+@)", "(@-@)", "@*@", "@*@", "@/@", "-@", "(@)**2", "(@)**-2"]


@pytest.mark.parametrize("names", [["a", "b", "c", "x10"], ["a", "b", "n"]])
def test_the_canonical_form_is_sympys_to_the_letter(names):
    chance = random.Random(1)
    cases = [[generate(chance, 4, names, [*FORMS, "Identity(@)"])] for _ in range(500)]
    for (text,), answer in answered(cases):
        assert answer == inductor(to_sympy(text)), text


def test_substitution_is_sympys_to_the_letter():
    chance, names = random.Random(2), ["a", "b", "c"]
    cases = [
        [generate(chance, 3, names, FORMS)]
        + [part for key in ["a", "b+c"] for part in (key, generate(chance, 1, names, FORMS))]
        for _ in range(400)
    ]
    for case, answer in answered(cases):
        text, *rules = map(to_sympy, case)
        assert answer == inductor(text.xreplace(dict(zip(rules[::2], rules[1::2])))), case


def test_abs_keeps_the_value_wherever_it_simplifies():
    chance = random.Random(3)
    cases = [[generate(chance, 3, ["a", "i", "n"], [*FORMS, *["Abs(@)"] * 4])] for _ in range(300)]
    for (text,), answer in answered(cases):
        point = {"a": chance.randint(-99, 99), "i": chance.randint(-99, 99), "n": 37}
        values = [
            to_sympy(re.sub(r"\b[ain]\b", lambda name, at=point: f"({at[name[0]]})", form))
            for form in (text, answer)
        ]
        assert values[0] == values[1] or not values[0].is_finite, text


@pytest.mark.parametrize(
    "text",
    ["Abs(-a)", "Abs(b-a)", "Abs(1-a)", "Abs(-a-b+c)", "Abs(-2*a*b)", "Abs(n*a)", "Abs(-n-1)"]
    + ["Abs(Abs(a))", "Abs(i)**2", "Abs(i)**-3", "Abs(a)**2", "Abs(i**2)", "i*Abs(i)*Abs(i)"],
)
def test_abs_simplifies_as_in_sympy(text):
    assert ours([[text]]) == [inductor(to_sympy(text))]
