package fortran

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/abi"
)

// This file writes what Fortran's compiler reads.

// lines is text that is valid in both fixed and free form, as long as no line is wider than 66.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) { fmt.Fprintf(l, "      "+format+"\n", args...) }

func (l *lines) constant(kind, name string, value any) {
	l.add("%s %s", kind, name)
	l.add("PARAMETER (%s=%v)", name, value)
}

func handleType(sort event.Sort, f08 bool) string {
	if f08 && sort != event.Keyval {
		return "TYPE(" + abi.CType(sort) + ")"
	}
	return "INTEGER"
}

func constants(f08 bool) string {
	var l lines
	numbers := maps.Clone(calls.Numbers())
	maps.Copy(numbers, map[string]int{
		"MPI_STATUS_SIZE": 5, "MPI_SOURCE": 3, "MPI_TAG": 4, "MPI_ERROR": 5,
		"MPI_INTEGER_KIND": 4, "MPI_ADDRESS_KIND": 8, "MPI_COUNT_KIND": 8, "MPI_OFFSET_KIND": 8,
	})
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		switch {
		case name == "MPI_DISPLACEMENT_CURRENT":
			l.constant("INTEGER(KIND=8)", name, numbers[name])
		case strings.HasPrefix(name, "MPI_MAX_"): // Fortran's strings have no final 0
			l.constant("INTEGER", name, numbers[name]-1)
		case !strings.HasPrefix(name, "MPI_T_"):
			l.constant("INTEGER", name, numbers[name])
		}
	}
	values := abi.MPICH.Values(nil)
	for _, h := range abi.Handles() {
		value := fmt.Sprint(int32(values[h.Name]))
		if f08 && h.Sort != event.Keyval {
			value = abi.CType(h.Sort) + "(" + value + ")"
		}
		l.constant(handleType(h.Sort, f08), h.Name, value)
	}
	l.constant("LOGICAL", "MPI_SUBARRAYS_SUPPORTED", fmt.Sprintf(".%t.", f08))
	l.constant("LOGICAL", "MPI_ASYNC_PROTECTS_NONBLOCKING", fmt.Sprintf(".%t.", f08))
	l.sentinels(f08)
	for _, name := range slices.Sorted(maps.Keys(calls.Callbacks)) {
		l.add("EXTERNAL %s", name)
	}
	l.add("EXTERNAL MPI_CONVERSION_FN_NULL")
	return l.String()
}

// sentinels are known by their addresses. They are in MPICH's common blocks, so that prebuilt libraries share them.
func (l *lines) sentinels(f08 bool) {
	if f08 {
		l.add("TYPE(MPI_Status) MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE(1)")
	} else {
		l.add("INTEGER MPI_STATUS_IGNORE(5), MPI_STATUSES_IGNORE(5,1)")
	}
	for line := range strings.SplitSeq(`INTEGER MPI_BOTTOM, MPI_IN_PLACE, MPI_ERRCODES_IGNORE(1)
		INTEGER MPI_UNWEIGHTED(1), MPI_WEIGHTS_EMPTY(1)
		INTEGER MPI_BUFFER_AUTOMATIC
		CHARACTER MPI_ARGVS_NULL(1,1), MPI_ARGV_NULL(1)
		COMMON /MPIPRIV1/ MPI_BOTTOM, MPI_IN_PLACE, MPI_STATUS_IGNORE
		COMMON /MPIPRIV2/ MPI_STATUSES_IGNORE, MPI_ERRCODES_IGNORE
		COMMON /MPIPRIVC/ MPI_ARGVS_NULL, MPI_ARGV_NULL
		COMMON /MPIFCMB5/ MPI_UNWEIGHTED
		COMMON /MPIFCMB9/ MPI_WEIGHTS_EMPTY
		COMMON /MPIFCMBA/ MPI_BUFFER_AUTOMATIC`, "\n\t\t") {
		l.add("%s", line)
	}
}

// includeFile is mpif.h.
func includeFile() string {
	var l lines
	for _, c := range table.Calls() {
		if p := result(c); p != nil && isBound(c, false) {
			l.add("%s %s, P%[2]s", typeOf(c, p, false), c.Name)
			l.add("EXTERNAL %s, P%[1]s", c.Name)
		}
	}
	return "! mpif.h for mpish. Generated from mpish's table of calls.\n" + constants(false) + l.String()
}

func handleNames() (names []string) {
	for _, sort := range calls.HandleSorts {
		if sort != event.Keyval {
			names = append(names, abi.CType(sort))
		}
	}
	return names
}

func handleTypes() string {
	var l lines
	for _, name := range handleNames() {
		l.add("TYPE, BIND(C) :: %s; INTEGER(C_INT) MPI_VAL; END TYPE", name)
		l.add("INTERFACE OPERATOR(==); MODULE PROCEDURE %s_eq; END INTERFACE", name)
		l.add("INTERFACE OPERATOR(/=); MODULE PROCEDURE %s_ne; END INTERFACE", name)
	}
	return l.String()
}

func comparisons() string {
	var l lines
	for _, name := range handleNames() {
		for _, operator := range []string{"eq", "ne"} {
			l.add("ELEMENTAL LOGICAL FUNCTION %s_%s(a, b) RESULT(holds)", name, operator)
			l.add("TYPE(%s), INTENT(IN) :: a, b; holds = a%%MPI_VAL .%s. b%%MPI_VAL; END FUNCTION", name, operator)
		}
	}
	return l.String()
}

// callbacks has the abstract interfaces that differ only in the sort of their object.
func callbacks() string {
	var l lines
	for _, sort := range []string{"Comm", "Win", "File", "Session"} {
		l.add("SUBROUTINE MPI_%s_errhandler_function(object, error_code)", sort)
		l.add("IMPORT; TYPE(MPI_%s) object; INTEGER error_code; END", sort)
	}
	for _, sort := range [][2]string{{"Comm", "Comm"}, {"Win", "Win"}, {"Type", "Datatype"}} {
		const common = "IMPORT; TYPE(MPI_%s) object; INTEGER keyval, ierror; INTEGER(KIND=8) extra_state, "
		l.add("SUBROUTINE MPI_%s_copy_attr_function(object, keyval, extra_state, old, new, flag, ierror)", sort[0])
		l.add(common+"old, new; LOGICAL flag; END", sort[1])
		l.add("SUBROUTINE MPI_%s_delete_attr_function(object, keyval, attribute_val, extra_state, ierror)", sort[0])
		l.add(common+"attribute_val; END", sort[1])
	}
	return l.String()
}

func typeOf(c *table.Call, p *table.Param, f08 bool) string {
	switch {
	case p.IsHandle:
		return handleType(p.Sort, f08)
	case p.KindName == "bool" || p.KindName == "flag":
		return "LOGICAL"
	case p.KindName == "string":
		return "CHARACTER(LEN=*)"
	case p.KindName == "double":
		return "DOUBLE PRECISION"
	case p.KindName == "status" && f08:
		return "TYPE(MPI_Status)"
	case p.Go == "mem.Ptr":
		return "TYPE(C_PTR)"
	case p.KindName == "status" || IsDefaultInteger(c, p):
		return "INTEGER"
	}
	return "INTEGER(KIND=8)"
}

func declaration(c *table.Call, p *table.Param, f08 bool) string {
	switch {
	case p.IsFunction:
		return "EXTERNAL " + p.Name
	case isChoice(p) && f08 && c.Place("request") >= 0:
		return "TYPE(*), ASYNCHRONOUS :: " + p.Name + "(..)"
	case isChoice(p) && f08:
		return "TYPE(*) " + p.Name + "(..)"
	case p.Go == "mem.Ptr" && !f08:
		return "TYPE(*) " + p.Name + "(*)\n!GCC$ ATTRIBUTES NO_ARG_CHECK :: " + p.Name
	}
	var shape []string
	if p.KindName == "range" {
		shape = append(shape, "3")
	}
	if p.KindName == "status" && !f08 {
		shape = append(shape, "5")
	}
	if p.Array {
		shape = append(shape, "*")
	}
	text := typeOf(c, p, f08)
	if p.Direction == table.In {
		text += ", INTENT(IN)"
	}
	return strings.TrimSuffix(text+" :: "+p.Name+"("+strings.Join(shape, ",")+")", "()")
}

// genericName lets a large-count form share its call's name, where the compiler can tell the two apart.
func genericName(c *table.Call) string {
	if c.LargeCount && !slices.ContainsFunc(c.Params, func(p table.Param) bool {
		return p.Large != "" && p.C == "int"
	}) {
		return c.Name
	}
	return strings.TrimSuffix(c.Name, "_c")
}

func interfaces(f08 bool) string {
	var l lines
	for _, c := range table.Calls() {
		for _, prefix := range []string{"", "P"} {
			if isBound(c, f08) {
				l.procedure(prefix, c, f08)
			}
		}
	}
	return l.String()
}

func (l *lines) procedure(prefix string, c *table.Call, f08 bool) {
	var names, body []string
	for i := range c.Params {
		if p := &c.Params[i]; isPassed(p) {
			names, body = append(names, p.Name), append(body, declaration(c, p, f08))
		}
	}
	kind, name, generic := "SUBROUTINE", prefix+specificName(c, f08), ""
	switch p := result(c); {
	case p != nil:
		kind, name = typeOf(c, p, f08)+" FUNCTION", prefix+c.Name
	case f08:
		generic = prefix + genericName(c)
		names, body = append(names, "ierror"), append(body, "INTEGER, OPTIONAL :: ierror")
	default:
		names, body = append(names, "ierror"), append(body, "INTEGER ierror")
	}
	l.add("INTERFACE %s\n%s %s(%s)\nIMPORT", generic, kind, name, strings.Join(names, ", "))
	l.add("%s\nEND\nEND INTERFACE", strings.Join(body, "\n"))
}
