/* Tensile's library logic files: the tuned GEMM kernels of AMD's hipBLASLt and rocBLAS. */
#ifndef DEVCAP_LOGIC_H
#define DEVCAP_LOGIC_H

#include <devcap/devcap.h>

typedef enum devcap_logic_outcome {
    DEVCAP_LOGIC_UPDATED,
    DEVCAP_LOGIC_SKIPPED, /* a .yaml file that is no logic file */
    DEVCAP_LOGIC_FAILED,  /* damaged, or it could not be read or written; it is as it was */
} devcap_logic_outcome;

typedef struct devcap_logic_progress {
    const char *path;
    devcap_logic_outcome outcome;
    const char *message; /* the reason, or a warning, starting with the path; or "" */
    size_t done, total;
} devcap_logic_progress;

typedef struct devcap_logic_job {
    const char *logic_path;  /* a folder, which is searched recursively, or one file */
    const char *output_path; /* a folder for the results; NULL to replace each file atomically */
    unsigned threads;        /* 0 for one on each processor */
    /* Called after each file, from any thread but one at a time. May be NULL. */
    void (*report)(const devcap_logic_progress *progress, void *data);
    void *data;
} devcap_logic_job;

/* Brings files to version 4.33.0: completes the problem type, and gives it, the ISA and the CU
 * count to the solutions. Kernel parameters stay as they are. A file that fails does not stop the
 * others, and makes the result DEVCAP_INVALID. */
DEVCAP_API devcap_status devcap_logic_update(const devcap_logic_job *job);

typedef struct devcap_logic_query {
    const char *logic_path;
    const char *problem; /* only files whose names contain this: "Alik_Bljk_HHS"; or NULL */
    int device;
    int64_t sizes[4]; /* M, N, batch, K */
} devcap_logic_query;

/* One block: free() it. */
typedef struct devcap_solution {
    const char *path, *name;
    size_t index;     /* among the file's solutions */
    int64_t sizes[4]; /* that it was tuned for; zeros if its file is for any size */
    bool exact;
} devcap_solution;

/* DEVCAP_UNAVAILABLE unless the device is AMD's, and DEVCAP_NOT_FOUND if no file is for it. */
DEVCAP_API devcap_status devcap_logic_select(const devcap_logic_query *query,
                                             devcap_solution **solution);

#endif
