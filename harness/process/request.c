/* Writes requests as protocol.h lays them out. */
#include "harness/process/request.h"

#include "harness/process/protocol.h"
#include "harness/session/session.h"

G_STATIC_ASSERT((int)C_MAX_PARAMETERS == WIRE_MAX_PARAMETERS);
G_STATIC_ASSERT((int)ARGUMENT_SLOT_VALUE == WIRE_SLOT_VALUE);
G_STATIC_ASSERT((gint64)PYTHON_MET << SCENARIO_MAX_ON_FAULT <= G_MAXINT32);

static void add_number(struct message *message, unsigned number)
{
    char text[16];

    g_snprintf(text, sizeof text, "%u", number);
    message_add_text(message, text);
}

static void request_python(struct message *message, struct yaml_place place, const char *code)
{
    message_start(message, REQUEST_PYTHON, 0, 0);
    message_add_text(message, place.file);
    add_number(message, place.line);
    message_add_text(message, code);
}

void request_setup(struct message *message, const struct scenario_case *made)
{
    request_python(message, made->setup_place, made->setup);
}

void request_library(struct message *message, const struct scenario_case *made)
{
    message_start(message, REQUEST_LOAD, 0, 0);
    message_add_text(message, made->library);
}

static struct wire_type to_wire(struct c_type type)
{
    enum wire_kind kind = type.pointers             ? WIRE_POINTER
                          : type.base == C_VOID     ? WIRE_VOID
                          : type.base == C_FLOATING ? WIRE_FLOATING
                          : c_type_is_signed(type)  ? WIRE_SIGNED
                                                    : WIRE_UNSIGNED;

    return (struct wire_type){kind, c_type_size(type)};
}

static void add_argument(struct message *message, const struct scenario_case *made,
                         const struct argument *argument, struct c_type type)
{
    struct wire_argument wire = {.type = to_wire(type), .passing = argument->kind};

    if (argument->kind == ARGUMENT_SLOT_ADDRESS || argument->kind == ARGUMENT_SLOT_VALUE) {
        wire.slot = argument->slot;
        wire.slot_type = to_wire(made->slots[wire.slot].type);
        wire.slot_size = made->slots[wire.slot].size;
    }
    message_add(message, &wire, sizeof wire);
    message_add(message, argument->bytes, argument->size);
}

static void request_call(struct message *message, const struct scenario_case *made,
                         const struct step *step)
{
    const struct c_function *function = step->function;
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(struct wire_output));
    gboolean is_checked = FALSE;

    for (const struct expectations *expect = &step->expect; expect;
         expect = step_expectations_after(step, expect)) {
        is_checked |= expect->returns != NULL;
        for (unsigned i = 0; i < expect->output_count; i++) {
            unsigned slot = expect->outputs[i].slot;

            g_array_append_val(outputs, ((struct wire_output){slot, made->slots[slot].is_string}));
        }
    }
    const struct wire_call call = {to_wire(function->result), function->parameter_count,
                                   is_checked && c_type_is_string(function->result), step->save};

    message_start(message, REQUEST_CALL, 0, 0);
    message_add_text(message, function->name);
    message_add(message, &call, sizeof call);
    for (unsigned i = 0; i < function->parameter_count; i++)
        add_argument(message, made, &step->arguments[i], function->parameters[i]);
    message_add(message, outputs->data, outputs->len * sizeof(struct wire_output));
}

static void add_python_expectations(struct message *message, const struct step *step)
{
    unsigned count = 1;

    for (const struct expectations *entry = step->on_fault; entry; entry = entry->otherwise)
        count++;
    add_number(message, count);
    for (const struct expectations *expect = &step->expect; expect;
         expect = step_expectations_after(step, expect)) {
        message_add_text(message, expect->python_returns);
        message_add_text(message, expect->raises);
    }
}

static void request_run(struct message *message, const struct scenario_case *made,
                        const struct step *step, const char *const *faults)
{
    g_auto(GStrv) variables = session_describe(g_new0(char *, 1), made->spec.gpu, faults);

    message_start(message, REQUEST_RUN, 0, g_strv_length((char **)step->argv));
    for (const char *const *word = step->argv; *word; word++)
        message_add_text(message, *word);
    for (char **variable = variables; *variable; variable++)
        message_add_text(message, *variable);
}

void request_step(struct message *message, const struct scenario_case *made,
                  const struct step *step, const char *const *faults)
{
    if (step->kind == STEP_CALL) {
        request_call(message, made, step);
    } else if (step->kind == STEP_RUN) {
        request_run(message, made, step, faults);
    } else {
        request_python(message, step->code_place, step->code);
        add_python_expectations(message, step);
    }
}
