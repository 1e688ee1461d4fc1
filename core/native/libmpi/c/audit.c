/* Tells the loader to take a front for whichever library of MPI's is asked for, at any time and by any path.
   See rtld-audit(7). It has no libc, so that none is loaded a second time. */

static const char *const fronts[][2] = {
#include "fronts.h"
};

unsigned la_version(unsigned version) { return 1; }

static int same(const char *a, const char *b)
{
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

const char *la_objsearch(const char *name, void *cookie, unsigned stage)
{
    enum { AS_ASKED = 1 };
    const char *base = name;
    for (const char *c = name; *c; c++)
        if (*c == '/') base = c + 1;
    for (unsigned i = 0; stage == AS_ASKED && i < sizeof fronts / sizeof *fronts; i++)
        if (same(base, fronts[i][0])) return fronts[i][1];
    return name;
}
