/* What the parts of the recorder share. They are compiled as one file, against the mpi.h of the library that is
   recorded. The wrappers are another, which sees only calls.h. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>
#include <mpi.h>
#include "numbers.h"
#include "calls.h"

#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

struct place { word pc, sp; };

/* The calls of one function from one place. */
struct slot {
    struct slot *next;
    word call, stack, pc, python, outer; /* by which it is found */
    word number, buffers, questions;
    struct last { word length, *words; } last[2]; /* of its beginning, and of its end */
};

/* A call or a callback that is being recorded. */
struct activation {
    struct slot *slot; /* of the call */
    word sp, deleted;  /* the value that a delete callback has */
    int is_callback;
};

static struct activation activations[MAX_DEPTH];
static PER_THREAD int depth;    /* only the thread that is in MPI has any */
static PER_THREAD int querying; /* it is the recorder that is at work */
static _Atomic int taken;       /* some thread is writing, or is in MPI */
enum { BY_CALL = 1, BY_HEAP };
static _Atomic int stopped;

/* For python.c. */
static struct { word ntext; char text[MAX_TEXT]; } box[1];

/* For stacks.c. */
static void share_records(void) {}
static void regain_records(void) {}

static void *resize_table(void *none, size_t from, size_t size)
{
    void *table = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return table == MAP_FAILED ? 0 : table;
}

static int in_library(void) { return depth && !activations[depth - 1].is_callback; }
