/* Notices a real CUDA runtime that got past the fakes, by its asking for the private tables. */
#pragma once

/* Sees the result of each of libcuda's calls. */
void intruder_watch(int result);
