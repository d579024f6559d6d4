/* Finds the vendors' tools by name, whatever PATH has become. */
#include <string.h>

#include "shims/loader/preload/pause.h"
#include "shims/loader/preload/preload.h"
#include "shims/world/tools.h"

const char *preload_tool(const char *name, char room[PRELOAD_PATH])
{
    const struct tool *tool = strchr(name, '/') ? NULL : tool_named(name);
    struct world *world = tool ? preload_joined() : NULL;

    if (!world)
        return name;
    pause_before_machine();
    bool is_present = tool_ask(world, tool);
    stpcpy(
        stpcpy(stpcpy(room, preload_folder()), is_present ? LAYOUT_TOOLS "/" : LAYOUT_ABSENT "/"),
        name);
    return room;
}
