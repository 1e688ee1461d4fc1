/* Gathers a call's arguments and results, as the table describes them. It asks the library only local questions. */

static int has_cancelled;

static word load(const struct parameter *p, word address, word i)
{
    int size = p->kind == HANDLE ? size_of_handle(p->sort) : p->size;
    word value = size == sizeof(int) ? ((int *)address)[i] : ((word *)address)[i];
    return p->kind == HANDLE ? number_of(p->sort, value) : value;
}

static word scalar(const struct call *c, const word *args, int i)
{
    return c->parameters[i].size == sizeof(int) ? (int)args[i] : args[i];
}

static int count_neighbours(MPI_Comm comm, int outgoing)
{
    int topology, n = 0, out = 0, weighted, rank;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART && !PMPI_Cartdim_get(comm, &n)) return 2 * n;
    if (topology == MPI_GRAPH && !PMPI_Comm_rank(comm, &rank)) PMPI_Graph_neighbors_count(comm, rank, &n);
    if (topology != MPI_DIST_GRAPH) return n;
    PMPI_Dist_graph_neighbors_count(comm, &n, &out, &weighted);
    return outgoing ? out : n;
}

static int count_in_comm(const struct call *c, const struct parameter *p, const word *args)
{
    MPI_Comm comm = (MPI_Comm)args[c->comm];
    int n = 0, inter = 0, rank = 0, topology;
    if (comm == MPI_COMM_NULL || !comm) return 0;
    if (p->length == SOURCES || p->length == DESTINATIONS) return count_neighbours(comm, p->length == DESTINATIONS);
    if (p->length == DIMS) {
        if (!PMPI_Topo_test(comm, &topology) && topology == MPI_CART) PMPI_Cartdim_get(comm, &n);
        return n;
    }
    PMPI_Comm_test_inter(comm, &inter);
    PMPI_Comm_rank(comm, &rank);
    if (p->length == ROOTS_PEERS && (int)args[c->root] != (inter ? MPI_ROOT : rank)) return 0;
    (inter && p->length != LOCAL ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &n);
    return n;
}

static word count_contents(MPI_Datatype type)
{
    int combiner;
#if MPI_VERSION >= 4
    MPI_Count unused, types = 0;
    PMPI_Type_get_envelope_c(type, &unused, &unused, &unused, &types, &combiner);
#else
    int unused, types = 0;
    PMPI_Type_get_envelope(type, &unused, &unused, &types, &combiner);
#endif
    return types;
}

static word count_of(const struct call *c, int i, const word *args)
{
    const struct parameter *p = &c->parameters[i];
    word n = 0;
    if (!args[i] || (p->unless_in_place && args[0] == (word)MPI_IN_PLACE)) return 0;
    switch (p->length) {
    case ONE: return 1;
    case BY_PARAMETER: return scalar(c, args, p->of);
    case TRIPLES: return 3 * scalar(c, args, p->of);
    case COMPLETED: return *(int *)args[c->flag];
    case CONTENTS: return count_contents((MPI_Datatype)args[0]);
    case SUM:
    case LAST:
        for (word j = 0, all = count_of(c, p->of, args); j < all; j++)
            n = (p->length == SUM ? n : 0) + ((int *)args[p->of])[j];
        return n;
    default: return count_in_comm(c, p, args);
    }
}

static void add_list(const struct parameter *p, word address, word count)
{
    add(count > 0 ? count : 0);
    for (word i = 0; i < count; i++) add(load(p, address, i));
}

static void add_text(const char *text)
{
    enum { LONGEST = 4096 };
    word size = text ? (word)strnlen(text, LONGEST) : -1;
    add(size);
    for (word i = 0; i < size; i++) add((unsigned char)text[i]);
}

static void add_argument(const struct call *c, int i, const word *args)
{
    const struct parameter *p = &c->parameters[i];
    int unweighted = p->kind == WEIGHT && args[i] == (word)MPI_UNWEIGHTED;
    if (p->way == IN && p->length == ONE && (p->kind == NUMBER || p->kind == HANDLE)) {
        add(p->kind == HANDLE ? number_of(p->sort, args[i]) : scalar(c, args, i));
        return add(0);
    }
    add(unweighted ? UNWEIGHTED : p->kind >= COPY_FN ? describe_function((void *)args[i]) : args[i]);
    if (p->way == UNSEEN || p->way == OUT || unweighted) return add(0);
    switch (p->kind) {
    case TEXT: return add_text((char *)args[i]);
    case NUMBER: case WEIGHT: case HANDLE: return add_list(p, args[i], count_of(c, i, args));
    case STATUS: /* nothing that the replay does depends on one */
        add(STATUS_FIELDS);
        for (int field = 0; field < STATUS_FIELDS; field++) add(0);
        return;
    default: add(0);
    }
}

/* Reports whether a call's statuses tell what it has matched or cancelled. */
static int needs_statuses(const struct call *c, const word *args)
{
    return c->source >= 0 ? (int)args[c->source] == MPI_ANY_SOURCE : header->flags & HAS_FATES;
}

static void add_statuses(MPI_Status *statuses, word count)
{
    add(count > 0 ? 2 * count : 0);
    for (word i = 0; i < count; i++) {
        int cancelled = 0;
        if (has_cancelled) PMPI_Test_cancelled(&statuses[i], &cancelled);
        add(statuses[i].MPI_SOURCE);
        add(cancelled);
    }
}

static void add_nulled(word requests, word count)
{
    word at = nwords;
    add(0);
    for (word i = 0; i < count; i++)
        if (((MPI_Request *)requests)[i] == MPI_REQUEST_NULL) add(i);
    if (at < nwords) words[at] = nwords - at - 1;
}

/* Returns the rank that the first of a new communicator has in the old, or -1. */
static int leader_of(MPI_Comm fresh, MPI_Comm old)
{
    MPI_Group part, whole;
    int first = 0, leader = -1;
    if (fresh == MPI_COMM_NULL) return -1;
    PMPI_Comm_group(fresh, &part);
    PMPI_Comm_group(old, &whole);
    PMPI_Group_translate_ranks(part, 1, &first, whole, &leader);
    PMPI_Group_free(&part);
    PMPI_Group_free(&whole);
    return leader;
}

static int is_reordered(MPI_Comm fresh, MPI_Comm old)
{
    int before = 0, now = 0;
    return fresh != MPI_COMM_NULL && !PMPI_Comm_rank(fresh, &now) && !PMPI_Comm_rank(old, &before) && now != before;
}

static void add_result(const struct call *c, int i, const word *args, int class)
{
    const struct parameter *p = &c->parameters[i];
    if (p->way == INOUT && p->kind == HANDLE && p->sort == SORT_REQUEST)
        return add_nulled(args[i], count_of(c, i, args));
    int completed = !class || class == MPI_ERR_IN_STATUS || class == MPI_ERR_TRUNCATE;
    if (p->way != OUT || !completed || (c->flag >= 0 && i != c->flag && !*(int *)args[c->flag])) return add(0);
    if (p->kind == STATUS) {
        int known = needs_statuses(c, args) && args[i] != (word)MPI_STATUS_IGNORE;
        return add_statuses((MPI_Status *)args[i], known ? count_of(c, i, args) : 0);
    }
    if (p->kind != HANDLE || (c->habit != SPLITS && c->habit != REORDERS))
        return add_list(p, args[i], count_of(c, i, args));
    add(2);
    add(load(p, args[i], 0));
    add((c->habit == SPLITS ? leader_of : is_reordered)(*(MPI_Comm *)args[i], (MPI_Comm)args[0]));
}

/* Gives a call statuses that its program would ignore. It returns those, to be freed. */
static MPI_Status *lend_statuses(const struct call *c, word *args)
{
    int last = c->count - 1;
    if (c->habit == CANCELS) has_cancelled = 1;
    int posts = c->source >= 0 && c->parameters[last].kind == HANDLE && (int)args[c->source] == MPI_ANY_SOURCE;
    if (c->habit == CANCELS || posts) header->flags |= HAS_FATES;
    if (last < 0 || c->parameters[last].kind != STATUS || c->parameters[last].way != OUT) return 0;
    if (args[last] != (word)MPI_STATUS_IGNORE || !needs_statuses(c, args)) return 0;
    word count = c->parameters[last].length == ONE || (int)args[0] < 1 ? 1 : (int)args[0];
    MPI_Status *statuses = calloc(count, sizeof *statuses);
    if (statuses) args[last] = (word)statuses;
    return statuses;
}

/* Turns Fortran's arguments into C's. The handle that the call makes gets a place. */
static void from_references(const struct call *c, const word *given, word *args, word *made)
{
    for (int i = 0; i < c->count; i++) {
        const struct parameter *p = &c->parameters[i];
        if (p->kind >= COPY_FN) args[i] = given[i];
        else if (p->way == OUT) args[i] = (word)made, *made = 0;
        else if (p->kind == HANDLE) args[i] = from_fortran(p->sort, *(MPI_Fint *)given[i]);
        else args[i] = p->size == sizeof(int) ? *(int *)given[i] : *(word *)given[i];
    }
}
