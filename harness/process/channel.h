/* Messages between the harness and a worker. Needs only libc.
 *
 * A message is one packet, so a process that is killed never leaves half of one behind. The two
 * sides take turns, which lets them share one file for bodies that are too large for a packet. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct channel {
    int socket; /* SOCK_SEQPACKET */
    int spill;
};

enum { MESSAGE_SMALL = 1024 };

/* All zero is an empty message. The body is a row of fields, each some bytes or NULL. */
struct message {
    struct {
        uint32_t kind, flags;
        int32_t number;
        uint32_t size;
    } header;
    char *body;
    size_t capacity, cursor;
    /* The body, while it fits. Each page that a case's process writes to costs it a fault. */
    _Alignas(8) char small[MESSAGE_SMALL];
};

void message_clear(struct message *message);

/* Empties the message, and keeps its memory. */
void message_start(struct message *message, unsigned kind, unsigned flags, int number);
void message_add(struct message *message, const void *bytes, size_t size);
void message_add_text(struct message *message, const char *text);

/* The next field, aligned to 8 bytes and followed by a NUL. NULL past the last. `size` may be NULL.
 */
const void *message_next(struct message *message, size_t *size);

/* Both fail when the other side is gone. */
bool channel_send(const struct channel *channel, const struct message *message);
bool channel_receive(const struct channel *channel, struct message *message);
