/* Packs, sends and receives messages. */
#include "harness/process/channel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PACKET_BODY = MESSAGE_SMALL, MAX_BODY = 1 << 30 };

#define NULL_FIELD UINT64_MAX

static void reserve(struct message *message, size_t size)
{
    if (!message->body) {
        message->body = message->small;
        message->capacity = sizeof message->small;
    }
    if (size <= message->capacity)
        return;
    bool is_small = message->body == message->small;
    message->capacity = size > 2 * message->capacity ? size : 2 * message->capacity;
    char *grown = realloc(is_small ? NULL : message->body, message->capacity);
    if (!grown)
        abort();
    message->body = is_small ? memcpy(grown, message->small, sizeof message->small) : grown;
}

void message_clear(struct message *message)
{
    if (message->body != message->small)
        free(message->body);
    *message = (struct message){0};
}

/* With room for the NUL. */
static size_t padded(size_t size)
{
    return (size + 8) & ~(size_t)7;
}

void message_start(struct message *message, unsigned kind, unsigned flags, int number)
{
    reserve(message, 0);
    message->header = (typeof(message->header)){kind, flags, number, 0};
    message->cursor = 0;
}

void message_add(struct message *message, const void *bytes, size_t size)
{
    uint64_t length = bytes ? size : NULL_FIELD;
    size_t at = message->header.size, room = bytes ? padded(size) : 0;

    reserve(message, at + sizeof length + room);
    char *field = mempcpy(message->body + at, &length, sizeof length);
    if (bytes)
        memset(mempcpy(field, bytes, size), 0, room - size);
    message->header.size += sizeof length + room;
}

void message_add_text(struct message *message, const char *text)
{
    message_add(message, text, text ? strlen(text) : 0);
}

const void *message_next(struct message *message, size_t *size)
{
    uint64_t length = NULL_FIELD;
    char *field = NULL;

    if (message->cursor + sizeof length <= message->header.size) {
        memcpy(&length, message->body + message->cursor, sizeof length);
        message->cursor += sizeof length;
        if (length < message->header.size - message->cursor) {
            field = message->body + message->cursor;
            field[length] = '\0';
            message->cursor += padded(length);
        }
    }
    if (size)
        *size = field ? length : 0;
    return field;
}

bool channel_send(const struct channel *channel, const struct message *message)
{
    size_t size = message->header.size;
    struct iovec parts[] = {{(void *)&message->header, sizeof message->header},
                            {message->body, size <= PACKET_BODY ? size : 0}};
    const struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};

    if (size > PACKET_BODY && pwrite(channel->spill, message->body, size, 0) != (ssize_t)size)
        return false;
    return TEMP_FAILURE_RETRY(sendmsg(channel->socket, &packet, MSG_NOSIGNAL)) > 0;
}

bool channel_receive(const struct channel *channel, struct message *message)
{
    reserve(message, PACKET_BODY);
    struct iovec parts[] = {{&message->header, sizeof message->header},
                            {message->body, PACKET_BODY}};
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(channel->socket, &packet, 0));
    size_t size = message->header.size;

    message->cursor = 0;
    if (received < (ssize_t)sizeof message->header || size > MAX_BODY)
        return false;
    if (size <= PACKET_BODY)
        return (size_t)received == sizeof message->header + size;
    reserve(message, size);
    return pread(channel->spill, message->body, size, 0) == (ssize_t)size;
}
