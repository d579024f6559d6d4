/* Takes turns by a lock on the world's file, which a process that is killed gives up. */
#include "harness/session/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/input/suggest.h"
#include "harness/session/unasked.h"
#include "shims/world/faults.h"

gboolean replace_in_world(struct world *world, const char *path, const struct world_faults *faults,
                          unsigned kept, GError **error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    gboolean is_locked = fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) == 0;

    if (is_locked) {
        unasked_settle(world, faults);
        world_set_faults(world, faults, kept);
    } else {
        g_set_error(error, HARNESS_ERROR, 0, "cannot lock %s: %s", path, g_strerror(errno));
    }
    if (fd >= 0)
        close(fd);
    return is_locked;
}
