/* A session's folder, as the harness makes it and the loader's modules find it from the world's
 * path. The link hides the real place of the install, which may hold a space or a colon. */
#pragma once

#define LAYOUT_WORLD "/world"
#define LAYOUT_WARMTH "/warmth" /* only while a command may pause */
#define LAYOUT_INSTALL "/lib"
#define LAYOUT_AUDIT LAYOUT_INSTALL "/libgpufault-audit.so"
#define LAYOUT_PRELOAD LAYOUT_INSTALL "/libgpufault-preload.so"
#define LAYOUT_DRIVER LAYOUT_INSTALL "/driver"
#define LAYOUT_TOOLS LAYOUT_INSTALL "/tools"
#define LAYOUT_TREES "/trees"
#define LAYOUT_ABSENT "/absent" /* never exists */

/* glibc ignores an audit module whose path has 255 bytes or more. */
enum { LAYOUT_MAX_FOLDER = 200 };

/* Set while a program starts with more static TLS: how much, and GLIBC_TUNABLES as it was. */
#define LAYOUT_TLS_VARIABLE "GPUFAULT_STATIC_TLS"
#define LAYOUT_TUNABLES_VARIABLE "GPUFAULT_TUNABLES"

/* PATH as gpufault itself was given it: where the host's own tools are. */
#define LAYOUT_PATH_VARIABLE "GPUFAULT_HOST_PATH"

/* What the names of our own libraries start with. */
#define LAYOUT_OWN "libgpufault-"

/* The section of a fake into which the audit module writes the path of the copy that it replaces.
 */
#define LAYOUT_REPLACED_SECTION ".gpufault.replaced"

/* Before a file's name, this has the audit module leave that file alone. The loader knows an object
 * by the path that opened it, so a program that asks for the same file still gets the fake. */
#define LAYOUT_AS_IT_IS "/.//.//./"
