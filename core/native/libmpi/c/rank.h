/* What the parts of the library share. They are compiled as one file. mailbox.go describes the other end. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>
#include "mpi.h"
#include "protocol.h"
#include "filter.h"
#include "front.h"

#define CALLER __builtin_return_address(0)
#define HERE ((struct place){(word)CALLER, (word)__builtin_dwarf_cfa()})
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

struct place { word pc, sp; }; /* from which the program has called the library */
struct record { word kind, pc, stack, addr, size, count, stride, before, value; };
struct watch { word lo, hi, loads; };
struct run { word addr, size; };
struct suspect { word pc, reloads; };
struct registers { word pc, known, values[MAX_REGISTERS]; }; /* by their numbers in DWARF */
struct state { word initialized, finalized, provided, rank, size; };

struct mailbox {
    _Atomic uint32_t turn, rank_asleep, runtime_asleep, spins, parcel, copier, blocked, callers;
    word op, call, nrecords;
    _Atomic word nwrites;
    word args[MAX_ARGS];
    struct caller caller;
    word stack, stack_top, off_main_thread, alone, ntext;
    word ncopies;
    struct run copies[MAX_COPIES];
    char copied[COPIED_BYTES];
    struct run writes[MAX_WRITES];
    char written[COPIED_BYTES];
    struct registers registers;
    struct suspect suspects[MAX_SUSPECTS];
    word pid, abi, symbols, observed, atomics, debugging, frozen;
    struct state state;
    char library_version[MAX_VERSION];
    word ncrash, crash[MAX_FRAMES];
    word nwatched;
    struct watch watched[MAX_WATCHED];
    struct record records[MAX_RECORDS];
    char text[MAX_TEXT];
};

struct parcel {
    word write, nruns;
    struct iovec runs[MAX_RUNS];
    char data[PARCEL_BYTES];
};

static struct mailbox *box;
static struct parcel *parcel;
static const struct abi *abi; /* of the front that has been loaded */
static int bell, shared_fd;
static int observed; /* some of the program was compiled with the hooks */
static int forked;   /* this is a child of the rank, which must leave the mailbox alone */
static int shared_windows;
static word data_lo, data_hi; /* the program's own variables */
static PER_THREAD int querying; /* it is answering the debugger, and must change nothing */

/* Copies of the mailbox's, which any thread may read at any time. */
static struct state state;
static struct watch watched[MAX_WATCHED];
static word nwatched, watched_lo, watched_hi;

static void close_masks(void);
static void send_records(void);
static void catch_traps(void);
static int answer_query(void);
