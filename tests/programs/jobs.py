"""Puts functions off as --compute does, without PyTorch. It runs the check that it is given."""

import atexit
import ctypes
import functools
import sys
import threading
import time
import weakref
from ctypes import byref, c_bool, c_void_p

core, cuda = ctypes.CDLL(sys.argv[1]), ctypes.CDLL("libcudart.so.13")
core.gpufault_compute_await.restype = core.gpufault_compute_is_known.restype = c_bool
atexit.register(core.gpufault_compute_stop)
stream, memory, threads = c_void_p(), c_void_p(), []
assert cuda.cudaStreamCreate(byref(stream)) == cuda.cudaMalloc(byref(memory), 8) == 0


def put_off(job):
    core.gpufault_compute_put_off(0, 0, stream, ctypes.py_object(job))


def note_thread():
    threads.append(threading.current_thread())


def captured(*jobs):
    graph, executable = c_void_p(), c_void_p()
    assert cuda.cudaStreamBeginCapture(stream, 0) == 0
    assert not core.gpufault_compute_await(0, 0, stream, True)
    for job in jobs:
        put_off(job)
    assert cuda.cudaStreamEndCapture(stream, byref(graph)) == 0
    assert cuda.cudaGraphInstantiate(byref(executable), graph, 0) == 0
    assert cuda.cudaGraphDestroy(graph) == 0
    return executable


def each_launch_does_a_job_until_its_graph_ends():
    graph = captured(job := functools.partial(note_thread))
    job = weakref.ref(job)
    assert not threads
    assert cuda.cudaGraphLaunch(graph, stream) == cuda.cudaGraphLaunch(graph, stream) == 0
    assert threads == [threading.main_thread()] * 2
    assert job() and core.gpufault_compute_is_known(memory, 8)
    assert cuda.cudaGraphExecDestroy(graph) == 0
    time.sleep(0)
    assert not job()


def a_job_that_raises_leaves_nothing_known():
    graph = captured(sys.exit, note_thread)
    try:
        cuda.cudaGraphLaunch(graph, stream)
        time.sleep(0)
    except SystemExit:
        assert not threads and not core.gpufault_compute_is_known(memory, 8)
    else:
        raise AssertionError("the job's exception was lost")


def a_job_waits_behind_a_stuck_stream_and_a_wait_lends_it_the_interpreter():
    class Routine(ctypes.Structure):
        _fields_ = (("skipped", c_void_p * 3), ("perform", c_void_p), ("data", c_void_p * 2))

    end = threading.Event()
    perform = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p)(lambda _: 0 if end.is_set() else 600)
    routine = Routine(perform=ctypes.cast(perform, c_void_p))
    assert core.gpufault_work_routine(stream, byref(routine)) == 0
    assert not core.gpufault_compute_await(0, 0, stream, True)
    put_off(note_thread)
    assert not threads
    end.set()
    assert ctypes.PyDLL("libcudart.so.13").cudaStreamSynchronize(stream) == 0
    assert len(threads) == 1 and threads[0] is not threading.main_thread()


globals()[sys.argv[2]]()
