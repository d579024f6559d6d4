/* Describes a texture's channels. */
#include "shims/libs/shared/names.h"

struct channel_format_desc {
    int x, y, z, w, kind;
};

FAKE(NEEDS_NOTHING, RUNTIMES(cudaCreateChannelDesc, hipCreateChannelDesc), int x, int y, int z,
     int w, int kind)
{
    return (struct channel_format_desc){x, y, z, w, kind};
}
