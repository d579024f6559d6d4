/* Generated: the id of each function. */
#pragma once

enum { FUNCTION_COUNT = 2400 };
