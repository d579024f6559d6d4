/* Runs our Python in a program that has PyTorch. That needs no variable or search path, so it holds
 * however the interpreter was started, and a program that never imports torch meets none of it. */
#include "shims/loader/preload/torch.h"

#include <link.h>
#include <stdio.h>

#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/resolve.h"
#include "shims/world/interpreter.h"

enum { FILE_INPUT = 257 }; /* Py_file_input */

static const char script[] = "with open(__file__, 'rb') as file:\n"
                             "    exec(compile(file.read(), __file__, 'exec'))\n";

static bool run_script(const char *name)
{
    char path[PRELOAD_PATH];

    snprintf(path, sizeof path, "%s" LAYOUT_INSTALL "/python/%s.py", preload_folder(), name);
    void *names = python.Py_BuildValue("{sssNsO}", "__name__", "_gpufault_script", "__file__",
                                       python.PyUnicode_DecodeFSDefault(path), "__builtins__",
                                       python.PyEval_GetBuiltins());
    void *code = names ? python.Py_CompileString(script, "<gpufault>", FILE_INPUT) : NULL;
    void *result = code ? python.PyEval_EvalCode(code, names, names) : NULL;

    if (!result)
        python.PyErr_WriteUnraisable(NULL);
    python.Py_DecRef(result);
    python.Py_DecRef(code);
    python.Py_DecRef(names);
    return result != NULL;
}

void torch_notice(void *initialise)
{
    struct world *world = preload_joined();
    Dl_info module;

    if (world && world->machine.compute && dladdr(initialise, &module) &&
        is_torch_module(module.dli_fname) && !run_script("compute_loader"))
        world_note(world, WORLD_NOTE_ERROR,
                   "--compute could not run compute_loader.py in a process that imports torch; "
                   "its standard error says why");
}

static int is_torch(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    return is_torch_module(module->dlpi_name);
}

void gpufault_shorten_exit(void)
{
    void *type, *value, *traceback;

    if (!dl_iterate_phdr(is_torch, NULL) || !interpreter_owns_thread())
        return;
    int state = python.PyGILState_Ensure();
    python.PyErr_Fetch(&type, &value, &traceback);
    run_script("short_exit");
    python.PyErr_Restore(type, value, traceback);
    python.PyGILState_Release(state);
}
