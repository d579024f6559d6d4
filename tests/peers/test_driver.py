"""The real libcuda finds its functions by name and version without a GPU, and so must ours."""

import json
import os
import re
import sys

from support import on, run

# For each question, the status, and the exports that have the address which was found.
ASK = """
import ctypes, json, sys
library = ctypes.CDLL(sys.argv[1])
exports, questions = json.load(sys.stdin)
names = {}
for name in filter(lambda name: hasattr(library, name), exports):
    names.setdefault(ctypes.cast(getattr(library, name), ctypes.c_void_p).value, []).append(name)
def ask(name, version, flags):
    found, status = ctypes.c_void_p(), ctypes.c_int(-1)
    error = library.cuGetProcAddress_v2(
        name.encode(), ctypes.byref(found), version, ctypes.c_uint64(flags), ctypes.byref(status))
    return error, status.value, bool(found.value), names.get(found.value)
print(json.dumps([ask(*question) for question in questions]))
"""


def test_cu_get_proc_address_answers_as_the_real_one():
    driver = os.environ["PEER_DRIVER"]
    exports = re.findall(r" T (cu\w+)", run("nm", "-D", driver, status=0).stdout)
    plain = sorted({re.sub(r"(_v\d)?(_pt[sd][sz])?$", "", name) for name in exports})
    questions = [(n, v, f) for n in plain for v in (11030, 12000, 12080, 13020) for f in (0, 2)]
    ask, asked = (sys.executable, "-c", ASK), json.dumps([exports, questions])
    real = json.loads(run(*ask, driver, input=asked, status=0).stdout)
    ours = json.loads(on("h100 --driver 13.2", *ask, "libcuda.so.1", input=asked, status=0).stdout)
    assert sum(found for _, _, found, _ in real) > len(questions) / 2
    differing = {name for (name, *_), one, other in zip(questions, real, ours) if one != other}
    assert differing <= {"cuDriverGetGpuCodeIsaVersion"}  # which no header declares
