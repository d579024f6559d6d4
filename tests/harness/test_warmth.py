"""The cases of a sweep or a matrix share their command's start, and find what they would afresh."""

import sys
import textwrap

import pytest
from scenario_support import reported
from support import BUILD, CUDA_INCLUDE, run

# A start is shared only if it is slow. Each one adds a line to `starts`.
START = """\
import ctypes, os, sys, time
with open("starts", "a") as log:
    print(file=log)
time.sleep(0.1)
cuda = ctypes.CDLL("libcudart.so.13")
def select():
    global error
    error = cuda.cudaSetDevice(0)
    return error == 0
def crash():
    ctypes.string_at(0)
"""
SWEEP = "sweep", "--gpu", "h100", "--expect-exit", "0"


def findings(ran):
    keys = "outcome", "message", "stack", "fault_stack", "stdout", "reproduce"
    return ran.status, {case["name"]: [case.get(key) for key in keys] for case in ran.cases}


def both(folder, text, command=SWEEP, program=(sys.executable, "-I", "-S", "app.py")):
    """Returns the default run, and how often it started the program, if --cold found the same."""
    runs = []
    for name, flags in (("cold", ["--cold", "--jobs", "1"]), ("warm", ["--jobs", "1"])):
        for left in folder.glob("*.txt"):
            left.unlink()
        (folder / "app.py").write_text(START + textwrap.dedent(text))
        ran = reported(folder, command[0], *flags, *command[1:], "--", *program)
        runs.append((ran, len((folder / "starts").read_text())))
        (folder / "starts").rename(folder / name)
    (cold, cold_starts), (warm, starts) = runs
    assert findings(warm) == findings(cold)
    assert cold_starts >= len(cold.cases) > 3
    return warm, starts


def test_the_cases_of_a_sweep_share_one_start_with_what_it_printed(tmp_path):
    ran, starts = both(
        tmp_path,
        """
        mine = os.getpid()
        print("starting", flush=True)
        sys.stdout.write("buffered ")
        print([select(), select(), select()], os.getpid() == mine)
        """,
    )
    assert len(ran.cases) > 12 and not ran.failures
    # Two clean runs, the shared start, and the run that confirms a pass.
    assert starts == 4


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("select() or crash()", id="at once"),
        pytest.param("import atexit; select() or atexit.register(crash)", id="at exit"),
        pytest.param(
            """
            class Handle:
                def __del__(self):
                    self.is_good or crash()
            handle = Handle()
            handle.is_good = select()
            """,
            id="in a finalizer",
        ),
        pytest.param(
            """
            import threading
            is_good = select()
            threading.Thread(target=lambda: is_good or crash()).start()
            """,
            id="in a later thread",
        ),
        pytest.param(
            """
            is_good = select()
            os.wait() if os.fork() else is_good or crash()
            """,
            id="in a later child",
        ),
    ],
)
def test_a_copy_s_crash_is_found_wherever_it_is(tmp_path, text):
    ran, starts = both(tmp_path, text)
    assert [case["outcome"] for case in ran.cases].count("crashed") == len(ran.cases) - 1
    assert starts == 4


def test_a_copy_s_hang_is_found(tmp_path):
    text = "errors = [cuda.cudaSetDevice(0) for _ in 'ab']; errors == [101, 0] and time.sleep(60)"
    ran, _ = both(tmp_path, text, (*SWEEP, "--timeout", "3", "--per-site", "1"))
    assert [case["outcome"] for case in ran.failures] == ["hung"]


# Each makes a call, and sets `is_fresh` to what would be false in a plain copy.
UNLIKE_A_COPY = {
    "thread": """
        import threading
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        select()
        is_fresh = len(os.listdir("/proc/self/task")) == 2
        """,
    "calling thread": """
        import threading
        thread = threading.Thread(target=select)
        thread.start()
        thread.join()
        is_fresh = True
        """,
    "child": """
        child = os.fork() or os._exit(0)
        select()
        is_fresh = os.getpid() == int(open(f"/proc/{child}/stat").read().split()[3])
        """,
    "calling child": """
        error = os.wait()[1] >> 8 if os.fork() else select() & os._exit(error)
        is_fresh = True
        """,
    "process id": "mine = os.getpid(); select(); is_fresh = os.getpid() == mine",
    "process id in C": """
        mine = ctypes.c_int(ctypes.CDLL(None).getpid())
        select()
        is_fresh = os.getpid() == mine.value
        """,
    "process id in a path": """
        mine = f"/proc/{os.getpid()}"
        select()
        is_fresh = os.path.samefile(mine, "/proc/self")
        """,
    "process id in its child": """
        mine = os.getpid()
        select()
        is_fresh = os.wait()[1] if os.fork() else os._exit(os.getppid() == mine)
        """,
    "process id in a listing": """
        mine = os.getpid()
        select()
        own = open(os.devnull)
        is_fresh = str(own.fileno() + 1) in os.listdir(f"/proc/{mine}/fd")
        """,
    "process id in NVML": """
        mine, nvml = os.getpid(), ctypes.CDLL("libnvidia-ml.so.1")
        select()
        gpu, processes = ctypes.c_void_p(), (ctypes.c_int * 64)()
        cuda.cudaFree(None)
        nvml.nvmlInit_v2()
        nvml.nvmlDeviceGetHandleByIndex_v2(0, ctypes.byref(gpu))
        nvml.nvmlDeviceGetComputeRunningProcesses_v3(gpu, ctypes.byref(ctypes.c_int(4)), processes)
        is_fresh = processes[0] == mine
        """,
    "signal to itself": """
        import signal
        mine, is_fresh = os.getpid(), []
        signal.signal(signal.SIGUSR1, lambda *_: is_fresh.append(1))
        select()
        os.kill(mine, signal.SIGUSR1)
        """,
    "file that it made": """
        open("made.txt", "w").close()
        select()
        is_fresh = os.path.exists("made.txt") and not os.remove("made.txt")
        """,
    "file that it read": """
        runs = os.path.getsize("runs.txt") if os.path.exists("runs.txt") else 0
        select()
        print(file=open("runs.txt", "a"), flush=True)
        is_fresh = os.path.getsize("runs.txt") == runs + 1
        """,
    "offset": "own = open(__file__, 'rb', 0); own.read(7); select(); is_fresh = own.tell() == 7\n"
    "own.read()",
    "pipe": """
        out, into = os.pipe()
        os.write(into, b"ab")
        os.close(into)
        select()
        is_fresh = os.read(out, 2) == b"ab"
        """,
    "shared memory": """
        import mmap
        shared = mmap.mmap(-1, 1)
        select()
        shared[0] += 1
        is_fresh = shared[0] == 1
        """,
    "signal to the main thread": """
        import signal, threading
        is_fresh = []
        signal.signal(signal.SIGUSR1, lambda *_: is_fresh.append(1))
        select()
        libc, main = ctypes.CDLL(None), ctypes.c_ulong(threading.get_ident())
        thread = threading.Thread(target=libc.pthread_kill, args=[main, signal.SIGUSR1])
        thread.start()
        thread.join()
        """,
    "signal that it blocks": """
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        signal.raise_signal(signal.SIGUSR1)
        select()
        is_fresh = signal.sigpending()
        """,
    "locks": """
        libc, recursive = ctypes.CDLL(None), ctypes.byref(ctypes.c_int(1))
        mutex, lock = (ctypes.c_long * 8)(), (ctypes.c_long * 8)()
        libc.pthread_mutex_init(mutex, recursive)
        libc.pthread_mutex_lock(mutex)
        libc.pthread_rwlock_wrlock(lock)
        select()
        errors = libc.pthread_mutex_unlock(mutex), libc.pthread_rwlock_unlock(lock)
        is_fresh = errors == (0, 0) and libc.pthread_rwlock_trywrlock(lock) == 0
        """,
    "file of its own in /proc": """
        status = open("/proc/self/stat")
        select()
        is_fresh = status.read().split()[0] == os.readlink("/proc/self")
        """,
    "timer": "import signal; signal.alarm(50); select(); is_fresh = signal.alarm(0)",
}


@pytest.mark.parametrize("text", UNLIKE_A_COPY.values(), ids=UNLIKE_A_COPY)
def test_what_a_copy_would_lack_or_share_hides_no_bug(tmp_path, text):
    """The bug is in the last cases only, so the run that confirms the first pass cannot show it."""
    bug = "\nsys.exit(bool(is_fresh) and error == 101)"
    (tmp_path / "app.py").write_text(START + textwrap.dedent(text) + bug)
    flags = "--jobs", "1", "--functions", "cudaSetDevice"
    ran = reported(tmp_path, *SWEEP, *flags, "--", sys.executable, "-I", "-S", "app.py")
    expected = [case for case in ran.cases if "cudaErrorInvalidDevice" in case["name"]]
    assert ran.failures == expected and len(expected) == 2, ran.stdout
    assert ran.cases.index(expected[0]) > 2


def test_a_fault_that_hides_behind_a_stale_variable_is_found(tmp_path):
    text = "select(); assert 'when=1+' not in os.environ['GPUFAULT_FAULT']"
    ran, _ = both(tmp_path, text)
    assert 0 < len(ran.failures) < len(ran.cases) - 1


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (UNLIKE_A_COPY["timer"], "cases start afresh, since the command sets a timer"),
        (UNLIKE_A_COPY["thread"], "cases share only the work before the command starts a thread"),
    ],
    ids=["afresh", "in part"],
)
def test_a_note_says_why_a_slow_start_is_not_shared(tmp_path, text, note):
    slow = textwrap.dedent(text).replace("select()", "time.sleep(0.3); select()")
    (tmp_path / "app.py").write_text(START + slow)
    ran = reported(tmp_path, *SWEEP, "--jobs", "1", "--", sys.executable, "-I", "-S", "app.py")
    assert ran.stderr.count(f"gpufault: note: {note}\n") == 1


MATRIX = "matrix", "--gpu", "t4,a100,h100,l4,a10,b200"
MAJOR = "major = ctypes.c_int(); cuda.cudaDeviceGetAttribute(ctypes.byref(major), 75, 0)\n"


def test_the_machines_of_a_matrix_share_one_start(tmp_path):
    ran, starts = both(tmp_path, MAJOR + "sys.exit(major.value == 9)", MATRIX)
    assert [case["name"].partition("[")[2] for case in ran.failures] == ["h100]"]
    assert starts == 3


@pytest.mark.parametrize(
    "look",
    [
        "os.popen('nvidia-smi -L').read()",
        "open(glob.glob('/proc/driver/nvidia/gpus/*/information')[0]).read()",
    ],
    ids=["tool", "file"],
)
def test_a_look_at_the_machine_before_the_first_call_is_not_shared(tmp_path, look):
    ran, _ = both(
        tmp_path, f"import glob; seen = {look}; select(); sys.exit('H100' in seen)", MATRIX
    )
    assert [case["name"].partition("[")[2] for case in ran.failures] == ["h100]"]


NATIVE = r"""
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void)
{
    FILE *log = fopen("starts", "a");
    char *volatile name = malloc(4);

    fputc('\n', log);
    fclose(log);
    usleep(100000);
    name[cudaSetDevice(0) == cudaErrorInvalidDevice ? 4 : 0] = 0;
    free(name);
}
"""


@pytest.mark.parametrize("sanitizer", [[], ["-fsanitize=address"]], ids=["plain", "ASan"])
def test_a_native_program_is_shared_unless_it_has_a_sanitizer(tmp_path, sanitizer):
    fakes = BUILD / "lib/gpufault"
    link = fakes / "libcudart.so.13", f"-Wl,--allow-shlib-undefined,-rpath-link,{fakes}"
    flags = "-g", *sanitizer, "-isystem", CUDA_INCLUDE, "-o", tmp_path / "app"
    run("gcc", *flags, "-xc", "-", "-xnone", *link, input=NATIVE, status=0)
    ran = reported(tmp_path, *SWEEP, "--jobs", "1", "--", "./app")
    starts = len((tmp_path / "starts").read_text())
    assert (starts > len(ran.cases), len(ran.failures)) == ((True, 2) if sanitizer else (False, 0))


CONSTRUCTOR = (
    "int cudaSetDevice(int); __attribute__((constructor)) void f(void) { cudaSetDevice(0); }"
)


def test_a_copy_that_is_made_as_a_library_loads_can_load_another(tmp_path):
    run(
        "gcc",
        "-shared",
        "-fPIC",
        "-o",
        tmp_path / "ask.so",
        "-xc",
        "-",
        input=CONSTRUCTOR,
        status=0,
    )
    text = "ctypes.CDLL(cuda._name, os.RTLD_GLOBAL); ctypes.CDLL('./ask.so'); import _json, zlib"
    ran, starts = both(tmp_path, text)
    assert not ran.failures and starts == 4
