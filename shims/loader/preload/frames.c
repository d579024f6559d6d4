/* Reads CPython's frames as its faulthandler does: without the interpreter's lock, allocating
 * nothing. The lock's holder may be waiting for our caller, and a crash cannot wait at all. A
 * thread's frames change only while it runs Python, so they hold still. Python's public API can
 * do none of this, so the few offsets that it takes are here, from its headers. */
#include "shims/loader/preload/frames.h"

#include <setjmp.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shims/loader/preload/fatal.h"
#include "shims/loader/preload/preload.h"
#include "shims/world/packages.h"
#include "shims/world/stack.h"

/* Weak, and not from interpreter.h: a handler cannot call dlsym(), and each version lacks some. */
#define IF_THERE EXPORT __attribute__((weak))
extern IF_THERE const unsigned long Py_Version; /* since 3.11 */
extern IF_THERE const char PyType_Type[], PyCode_Type[], PyUnicode_Type[];
IF_THERE int PySys_AddAuditHook(void *hook, void *data); /* since 3.8 */
IF_THERE const char *PyGILState_GetThisThreadState(void);
IF_THERE const void *PyType_GetSlot(const void *type, int slot);
IF_THERE ssize_t PyUnicode_GetLength(const void *text);
IF_THERE uint32_t PyUnicode_ReadChar(const void *text, ssize_t index);
IF_THERE int PyFrame_GetLineNumber(const void *frame);
IF_THERE int PyUnstable_InterpreterFrame_GetLasti(const void *frame); /* since 3.12 */
IF_THERE int PyCode_Addr2Location(const void *code, int offset, int *line, int *column,
                                  int *end_line, int *end_column);

enum { NONE = -1, NEWEST_KNOWN = 0x030f, MOST_FRAMES = 10000, MOST_OWN = 12, FIRST_INSTALLED = 8 };

/* A later version is read as the last, and gives no frames if they then hold no code objects. */
static const struct layout {
    unsigned since;
    int c_frame, innermost; /* of the thread's state; the second is within the first, if any */
    int outer, code;        /* of a frame */
} layouts[] = {
    {0x0308, NONE, 24, 24, 32},
    {0x030b, 56, 8, 48, 32},
    {0x030c, 56, 0, 8, 0},
    {0x030d, NONE, 72, 8, 0},
};

/* Before 3.11 a code object's members cannot be asked for, and in 3.11 a frame's place. */
enum { OLD_FILE = 104, OLD_NAME = 112, INSTRUCTION_3_11 = 56, BYTECODE_3_11 = 184 };

struct text {
    char *at, *end;
};

static __thread __attribute__((tls_model("initial-exec"))) sigjmp_buf *recovery;

static unsigned version(void)
{
    return &Py_Version ? Py_Version >> 16 : layouts[0].since;
}

static const char *pointer_at(const char *object, ssize_t offset)
{
    return *(const char *const *)(object + offset);
}

/* A free-threaded build's objects have a longer head. The type of `type` is itself. */
static bool is_a(const char *object, const char *type)
{
    enum { USUAL = 8, FREE_THREADED = 24 };
    int offset = pointer_at(PyType_Type, USUAL) == PyType_Type ? USUAL : FREE_THREADED;

    return object && pointer_at(object, offset) == type;
}

static const char *member_of(const char *code, const char *name, int old_offset)
{
    enum { MEMBERS = 72 }; /* Py_tp_members */
    const struct {
        const char *name;
        int type;
        ssize_t offset;
        int flags;
        const char *documentation;
    } *member = &Py_Version ? PyType_GetSlot(PyCode_Type, MEMBERS) : NULL;

    if (!member)
        return pointer_at(code, old_offset);
    while (member->name && strcmp(member->name, name) != 0)
        member++;
    return member->name ? pointer_at(code, member->offset) : NULL;
}

/* Not PyCode_Addr2Line(), which may lock the code object in a free-threaded build. */
static int line_of(const char *frame, const char *code)
{
    int line = 0, unused;

    if (!&Py_Version)
        return PyFrame_GetLineNumber(frame);
    int offset = PyUnstable_InterpreterFrame_GetLasti
                     ? PyUnstable_InterpreterFrame_GetLasti(frame)
                     : (int)(pointer_at(frame, INSTRUCTION_3_11) - code - BYTECODE_3_11);
    PyCode_Addr2Location(code, offset, &line, &unused, &unused, &unused);
    return line;
}

static void put(struct text *text, unsigned byte)
{
    if (text->at < text->end)
        *text->at++ = (char)byte;
}

static void put_number(struct text *text, int number)
{
    int unit = 1;

    while (number / unit >= 10)
        unit *= 10;
    for (; unit; unit /= 10)
        put(text, '0' + number / unit % 10);
}

/* As UTF-8, but for control characters and the surrogates that stand for a path's odd bytes. */
static void put_string(struct text *text, const char *string)
{
    ssize_t length = is_a(string, PyUnicode_Type) ? PyUnicode_GetLength(string) : 0;

    for (ssize_t i = 0; i < length && text->at < text->end; i++) {
        uint32_t c = PyUnicode_ReadChar(string, i);
        int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);

        if (c < ' ' || (c >= 0xd800 && c < 0xe000)) {
            put(text, '?');
            continue;
        }
        put(text, (more ? 0xff80 >> more : 0) | c >> 6 * more);
        while (more--)
            put(text, 0x80 | (c >> 6 * more & 0x3f));
    }
}

/* Returns its file's name, with which the text then ends; NULL if it does not fit. */
static const char *put_frame(struct text *text, const char *code, int line)
{
    put(text, STACK_PYTHON_MARK);
    put_number(text, line);
    put(text, '\t');
    put_string(text, member_of(code, "co_name", OLD_NAME));
    put(text, '\t');
    const char *file = text->at;
    put_string(text, member_of(code, "co_filename", OLD_FILE));
    *text->at = '\0';
    return text->at < text->end ? file : NULL;
}

static const struct layout *find_layout(void)
{
    const struct layout *layout = &layouts[sizeof layouts / sizeof *layouts - 1];

    while (layout->since > version())
        layout--;
    return layout;
}

/* The user's frame may lie under hundreds of others. Past the first few, an installed frame is
 * therefore only held, beyond `kept`, in case the next is the user's. */
static void write_frames(char *out, size_t size, volatile size_t *kept)
{
    enum { TAG = 7 }; /* since 3.14 a reference's low bits say how it is counted */
    const struct layout *layout = find_layout();
    const char *frame = PyGILState_GetThisThreadState();
    struct text text = {out, out + size - 1};
    unsigned own = 0, installed = 0;

    if (frame && layout->c_frame != NONE)
        frame = pointer_at(frame, layout->c_frame);
    frame = frame ? pointer_at(frame, layout->innermost) : NULL;
    for (int depth = 0; frame && depth < MOST_FRAMES && own < MOST_OWN;
         depth++, frame = pointer_at(frame, layout->outer)) {
        const char *code = (const char *)((uintptr_t)pointer_at(frame, layout->code) & ~TAG);
        int line = is_a(code, PyCode_Type) ? line_of(frame, code) : 0;
        char *start = text.at;

        /* The interpreter's own links between frames have no line. */
        if (line <= 0)
            continue;
        const char *file = put_frame(&text, code, line);
        if (!file)
            return;
        bool is_installed = packages_hold(file);
        put(&text, '\n');
        own += !is_installed && *file != '<';
        if (!is_installed || (installed++ < FIRST_INSTALLED && text.at < out + size / 2))
            *kept = text.at - out;
        else
            text.at = (char *)memmove(out + *kept, start, text.at - start) + (text.at - start);
    }
}

/* A crash may have damaged what is read, and so may an interpreter that is shutting down. */
static void write_guarded(char *out, size_t size, volatile size_t *kept)
{
    const uint64_t all_but_faults = ~(UINT64_C(1) << (SIGSEGV - 1) | UINT64_C(1) << (SIGBUS - 1));
    uint64_t mask;
    sigjmp_buf here;

    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all_but_faults, &mask, sizeof mask);
    if (sigsetjmp(here, 0) == 0) {
        recovery = &here;
        write_frames(out, size, kept);
    }
    recovery = NULL;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

void frames_recover(const siginfo_t *info)
{
    if (recovery && info->si_code > 0)
        siglongjmp(*recovery, 1);
}

size_t gpufault_python_frames(char *out, size_t size)
{
    volatile size_t kept = 0;

    if (!PySys_AddAuditHook || !PyGILState_GetThisThreadState)
        return 0;
    /* A sanitizer takes the faults itself, so nothing is guessed under one. */
    if (!fatal_has_sanitizer())
        write_guarded(out, size, &kept);
    else if (version() <= NEWEST_KNOWN)
        write_frames(out, size, &kept);
    out[kept] = '\0';
    return kept;
}
