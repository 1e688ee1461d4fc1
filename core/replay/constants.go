package replay

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/mpi"
)

// This file translates between a program's integer constants and the runtime's.

// family is the constants that one parameter may have.
type family uint8

const (
	plain family = iota
	ranks
	tags
	errorClasses
	assertions
	accessModes
	orders
	distributions
	distributionArguments
	combiners
	typeClasses
	lockTypes
	seeks
	threadLevels
	comparisons
	splitTypes
	topologies
	flavors
	models
	displacements
	buffers
	familyCount
)

// members has the names in each family, after "MPI_". A star stands for any ending.
var members = [familyCount]string{
	ranks: "PROC_NULL ANY_SOURCE ROOT", tags: "ANY_TAG", errorClasses: "ERR_* T_ERR_*", assertions: "MODE_NO*",
	accessModes: "MODE_CREATE MODE_RD* MODE_WRONLY MODE_DELETE_ON_CLOSE MODE_UNIQUE_OPEN MODE_EXCL MODE_APPEND " +
		"MODE_SEQUENTIAL",
	orders: "ORDER_*", distributions: "DISTRIBUTE_BLOCK DISTRIBUTE_CYCLIC DISTRIBUTE_NONE",
	distributionArguments: "DISTRIBUTE_DFLT_DARG", combiners: "COMBINER_*", typeClasses: "TYPECLASS_*",
	lockTypes: "LOCK_*", seeks: "SEEK_*", threadLevels: "THREAD_*", comparisons: "IDENT CONGRUENT SIMILAR UNEQUAL",
	splitTypes: "COMM_TYPE_*", topologies: "CART GRAPH DIST_GRAPH", flavors: "WIN_FLAVOR_*",
	models: "WIN_SEPARATE WIN_UNIFIED", displacements: "DISPLACEMENT_CURRENT", buffers: "IN_PLACE BUFFER_AUTOMATIC",
}

var familyByParameter = map[string]family{
	"dest": ranks, "source": ranks, "root": ranks, "rank": ranks, "target_rank": ranks, "ranks1": ranks,
	"ranks2": ranks, "rank_source": ranks, "rank_dest": ranks, "sources": ranks, "destinations": ranks,
	"tag": tags, "sendtag": tags, "recvtag": tags,
	"errorcode": errorClasses, "errorclass": errorClasses, "error": errorClasses,
	"assert": assertions, "amode": accessModes, "order": orders, "array_of_distribs": distributions,
	"array_of_dargs": distributionArguments, "combiner": combiners, "typeclass": typeClasses, "lock_type": lockTypes,
	"whence": seeks, "required": threadLevels, "provided": threadLevels, "result": comparisons,
	"split_type": splitTypes, "status": topologies, "disp": displacements,
}

var familyByKeyval = map[mpi.Handle]family{
	mpi.Host: ranks, mpi.IO: ranks, mpi.LastUsedCode: errorClasses, mpi.WinCreateFlavor: flavors, mpi.WinModel: models,
}

// stringLimits names the room that a program gives for a string, where it does not pass that.
var stringLimits = map[string]string{
	"comm_name": "MPI_MAX_OBJECT_NAME", "type_name": "MPI_MAX_OBJECT_NAME", "win_name": "MPI_MAX_OBJECT_NAME",
	"string": "MPI_MAX_ERROR_STRING", "key": "MPI_MAX_INFO_KEY",
}

func familyOf(c *calls.Call, p *table.Param) family {
	switch {
	case p.KindName == "in" || p.KindName == "buf":
		return buffers
	case c.Name == "MPI_Abort", p.Go != "int": // its code is an exit status
		return plain
	}
	return familyByParameter[p.Name]
}

func (n *Numbering) familiesOf(c *calls.Call) []family {
	all, known := n.byCall[c]
	if !known {
		for i := range c.Params {
			all = append(all, familyOf(c, &c.Params[i]))
		}
		n.byCall[c] = all
	}
	return all
}

// translation is that of one family.
type translation struct {
	theirs, ours []int
	differs      bool
	bits         bool
}

func translate(f family, values map[string]int) translation {
	t := translation{bits: f == assertions || f == accessModes}
	own := calls.Numbers()
	if f == buffers {
		own = map[string]int{"MPI_IN_PLACE": mpi.InPlace.Addr, "MPI_BUFFER_AUTOMATIC": mpi.BufferAutomatic.Addr}
	}
	for pattern := range strings.FieldsSeq(members[f]) {
		prefix, open := strings.CutSuffix("MPI_"+pattern, "*")
		for name, ours := range own {
			theirs, defined := values[name]
			if defined && (name == prefix || open && strings.HasPrefix(name, prefix)) {
				t.theirs, t.ours = append(t.theirs, theirs), append(t.ours, ours)
				t.differs = t.differs || theirs != ours
			}
		}
	}
	return t
}

// inward keeps a wrong value wrong: one that only the runtime has a meaning for is moved out of the way.
func (t *translation) inward(v int) int {
	const aside = -1000
	if t.differs && !t.bits && slices.Contains(t.ours, v) && !slices.Contains(t.theirs, v) {
		return aside + min(v, -v)
	}
	return t.convert(v, t.theirs, t.ours)
}

func (t *translation) outward(v int) int { return t.convert(v, t.ours, t.theirs) }

func (t *translation) convert(v int, from, to []int) int {
	if !t.differs {
		return v
	}
	if !t.bits {
		if i := slices.Index(from, v); i >= 0 {
			return to[i]
		}
		return v
	}
	const unknownBit = 1 << 30
	converted := 0
	for i, bit := range from {
		if v&bit != 0 {
			converted, v = converted|to[i], v&^bit
		}
	}
	return converted | unknownBit*Flag(v != 0)
}

// direction is inward or outward.
type direction func(*translation, int) int

func (n *Numbering) convertList(f family, list []int, d direction) {
	for i := range list {
		list[i] = d(&n.families[f], list[i])
	}
}

func (n *Numbering) convertStatuses(fields []int, d direction) {
	for s := range slices.Chunk(fields, StatusFields) {
		n.convertList(ranks, s[StatusSource:StatusTag], d)
		n.convertList(tags, s[StatusTag:StatusError], d)
		n.convertList(errorClasses, s[StatusError:], d)
	}
}

// translateArguments gives a call the runtime's constants.
func (in *invocation) translateArguments() {
	n, families := in.rank.numbering, in.rank.numbering.familiesOf(in.Call.Call)
	for i := range in.Params {
		switch p, v := &in.Params[i], &in.Args[i]; {
		case !p.Passed(), families[i] == plain && v.List == nil:
		case p.KindName == "status":
			n.convertStatuses(v.List, (*translation).inward)
		case p.Array || p.Direction == table.InOut:
			n.convertList(families[i], v.List, (*translation).inward)
		default:
			v.Word = n.families[families[i]].inward(v.Word)
		}
	}
}

// translateResults gives them the program's constants, and cuts strings to its room.
func (in *invocation) translateResults() {
	n := in.rank.numbering
	for i := range in.results.Values {
		v := &in.results.Values[i]
		if in.Params[v.Param].IsHandle {
			continue
		}
		v.List = slices.Clone(v.List) // it may be the runtime's own
		switch p := &in.Params[v.Param]; {
		case p.KindName == "status":
			n.convertStatuses(v.List, (*translation).outward)
		case p.Name == "array_of_integers":
			in.translateContents(v.List)
		default:
			n.convertList(familyOf(in.Call.Call, p), v.List, (*translation).outward)
		}
	}
}

// translateContents finds the constants among the integers that made a type (MPI 4.1, section 5.1.13).
func (in *invocation) translateContents(ints []int) {
	n := in.rank.numbering
	t, _ := in.Handle(0).(*mpi.Type)
	switch t.Layout().Combiner {
	case datatype.Darray:
		dims := ints[2]
		end := ints[len(ints)-1-3*dims:]
		n.convertList(distributions, end[:dims], (*translation).outward)
		n.convertList(distributionArguments, end[dims:2*dims], (*translation).outward)
		fallthrough
	case datatype.Subarray:
		n.convertList(orders, ints[len(ints)-1:], (*translation).outward)
	}
}
