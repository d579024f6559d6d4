"""A case's last calls hold each injected one, however long ago it was."""

import sys

from scenario_support import scenario

FREE = "cudaFree(NULL) = cudaSuccess"


def calls(folder, faults, code):
    text = f"""
        gpu: t4
        fault: {faults}
        setup: import ctypes; cuda = ctypes.CDLL("libcudart.so.13")
        steps: [{{python: "{code}", raises: KeyError}}]
        """
    return scenario(folder, text, flags=["--python", sys.executable]).only["calls"]


def test_the_first_call_that_each_rule_failed_is_kept(tmp_path):
    faults = "['cudaSetDevice:error=cudaErrorUnknown', 'cudaFree:error=cudaErrorUnknown:when=50']"
    code = "[cuda.cudaSetDevice(0) for _ in range(40)], [cuda.cudaFree(None) for _ in range(67)]"
    assert calls(tmp_path, faults, code) == [
        "cudaSetDevice(0) = cudaErrorUnknown (injected)",
        "... 88 calls",
        "cudaFree(NULL) = cudaErrorUnknown (injected)",
        "... 1 call",
        *[FREE] * 16,
    ]


def test_one_among_the_last_is_shown_once(tmp_path):
    code = "[cuda.cudaFree(None) for _ in range(3)]"
    shown = calls(tmp_path, "cudaFree:error=cudaErrorUnknown:when=2", code)
    assert shown == [FREE, "cudaFree(NULL) = cudaErrorUnknown (injected)", FREE]


def test_the_call_with_which_the_runtime_starts_is_shown_if_it_was_failed(tmp_path):
    shown = calls(tmp_path, "cuInit:error=CUDA_ERROR_UNKNOWN", "cuda.cudaFree(None)")
    assert shown == [
        "cudaFree(NULL) = cudaErrorUnknown",
        "cuInit(0) = CUDA_ERROR_UNKNOWN (injected)",
    ]
