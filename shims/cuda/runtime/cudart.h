/* What the files of libcudart share. */
#pragma once

#include "shims/runtime/runtime.h"

/* The release that this runtime reports. */
int cudart_release(void);
