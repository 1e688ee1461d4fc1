package libmpi

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/native/abi"
)

// This file writes the library's functions, and the fronts that jump to them.

// Local lists the calls that c/local.c answers without mpish, at least at times.
var Local = strings.Fields(`MPI_Initialized MPI_Finalized MPI_Get_version MPI_Get_library_version MPI_Wtime MPI_Wtick
	MPI_Query_thread MPI_Comm_rank MPI_Comm_size`)

// unlisted has the functions that c/local.c and c/mpifort.c define, and the table does not.
var unlisted = strings.Fields(`MPI_Is_thread_main MPI_Pcontrol MPI_Abi_get_version MPI_Abi_get_fortran_booleans
	MPII_Keyval_set_proxy MPII_Grequest_set_lang_f77 MPIX_Op_create_x MPIX_Comm_create_errhandler_x
	MPIX_Win_create_errhandler_x MPIX_File_create_errhandler_x MPIX_Session_create_errhandler_x
	MPII_Comm_set_attr MPII_Comm_get_attr MPII_Type_set_attr MPII_Type_get_attr MPII_Win_set_attr MPII_Win_get_attr`)

// What a program may do that mpish lacks, besides abi.Unsupported.
const (
	foreignFortran = "Fortran that was built for Open MPI"
	foreignCxx     = "a callback of Open MPI's C++ classes"
)

// Lacking names the calls whose numbers come after the table's.
var Lacking = sync.OnceValue(func() []string {
	return slices.Concat(table.Unsupported(), []string{foreignFortran, foreignCxx})
})

func refusal(name string) string { return fmt.Sprint("mpish_lacks_", slices.Index(Lacking(), name)) }

// stubs writes each function, which sends its number and its arguments as they are.
func stubs() string {
	var b strings.Builder
	for n, c := range table.Calls() {
		var names []string
		for _, p := range c.Params {
			if p.Direction != table.Result {
				names = append(names, "a"+fmt.Sprint(len(names)))
			}
		}
		parameters := strings.TrimSuffix("word "+strings.Join(names, ", word "), "word ")
		switch {
		case c.ScriptOnly && c.Params[0].IsHandle:
			fmt.Fprintf(&b, "int mpish_%s(word handle) { return mpish_index_of(handle); }\n", c.Name)
		case c.ScriptOnly:
			fmt.Fprintf(&b, "word mpish_%s(int index) { return handle_of(%d, index); }\n", c.Name, c.Params[1].Sort)
		case !slices.Contains(Local, c.Name):
			fmt.Fprintf(&b, "word mpish_%s(%s) { return FORWARD(%d, %s); }\n", c.Name, parameters, n,
				strings.Join(append(names, "0"), ", "))
		}
	}
	for n, name := range Lacking() {
		fmt.Fprintf(&b, "word %s() { return FORWARD(%d, 0); }\n", refusal(name), len(table.Calls())+n)
	}
	return b.String()
}

// jumps is a file of assembly. A jump leaves no frame, and costs no time to compile.
type jumps struct{ strings.Builder }

func (j *jumps) add(target string, names ...string) {
	for _, name := range names {
		fmt.Fprintf(j, ".weak %s\n.type %[1]s, %%function\n%[1]s:\n", name)
	}
	if runtime.GOARCH == "arm64" {
		fmt.Fprintf(j, "b %s\n", target)
	} else {
		fmt.Fprintf(j, "jmp %s@PLT\n", target)
	}
}

func (j *jumps) text() string {
	return ".text\n" + j.String() + ".section .note.GNU-stack, \"\", %progbits\n"
}

// Jumps returns the functions of an ABI's front.
func Jumps(a *abi.ABI) string {
	var j jumps
	for _, c := range table.Calls() {
		j.add("mpish_"+c.Name, c.Name, "P"+c.Name)
	}
	for _, name := range unlisted {
		j.add("mpish_"+name, name, "P"+name)
	}
	for conversion := range strings.FieldsSeq("c2f f2c c2f08 f082c f2f08 f082f") {
		j.add("mpish_copy_status", "MPI_Status_"+conversion, "PMPI_Status_"+conversion)
	}
	for _, name := range table.Unsupported() {
		j.add(refusal(name), name, "P"+name)
	}
	j.add(refusal(foreignCxx), a.Functions...)
	return j.text()
}

// FortranRefusals returns the functions of what stands in for Open MPI's Fortran bindings. Many libraries
// load those, and never call them.
func FortranRefusals() string {
	names := slices.Concat(unlisted, table.Unsupported())
	for _, c := range table.Calls() {
		names = append(names, c.Name)
	}
	for name := range calls.Callbacks {
		names = append(names, name)
	}
	slices.Sort(names)
	var j jumps
	for _, name := range names {
		name = strings.ToLower(name)
		j.add(refusal(foreignFortran), name+"_", "p"+name+"_", name+"_f08_")
	}
	return j.text()
}

// Constants returns abi.h, which describes an ABI to its front.
func Constants(a *abi.ABI) string {
	definitions, entries := map[string]string{}, ""
	for _, name := range a.Objects {
		definitions[name] = "char %s[8];"
	}
	world := fmt.Sprint(a.Values(nil)["MPI_COMM_WORLD"])
	for _, s := range a.Symbols() {
		switch duplicates, isCallback := calls.Callbacks[s.Constant]; {
		case !isCallback:
			definitions[s.Name] = "char %s[8];"
		case duplicates:
			definitions[s.Name] = "DUPLICATES(%s)"
		case strings.Contains(s.Constant, "COPY"):
			definitions[s.Name] = "COPIES_NOTHING(%s)"
		default:
			definitions[s.Name] = "DOES_NOTHING(%s)"
		}
		if s.Constant == "MPI_COMM_WORLD" {
			world = "(word)" + s.Name
		}
		sort := -1
		if i := slices.IndexFunc(abi.Handles(), func(h abi.Handle) bool { return h.Name == s.Constant }); i >= 0 {
			sort = int(abi.Handles()[i].Sort)
		}
		entries += fmt.Sprintf("{%s, %d, %d},\n", s.Name, sort, s.Index)
	}
	var b strings.Builder
	if a == abi.MPICH {
		b.WriteString("#define FOR_MPICH\n")
	}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		fmt.Fprintf(&b, definitions[name]+"\n", name)
	}
	fmt.Fprintf(&b, "static const struct symbol symbols[] = {\n%s{0}};\n", entries)
	fmt.Fprintf(&b, "static const struct abi abi = {%q, %d, %d, %s, %d, symbols};\n",
		a.Name, slices.Index(abi.All, a), a.Status.Size, world, len(a.Symbols()))
	return b.String()
}

// SymbolSize is that of an entry in a front's table, which starts with the address.
const SymbolSize = 16

// Redirections returns fronts.h, which gives the loader the path in a folder for each name of a library.
func Redirections(dir string) string {
	var b strings.Builder
	redirect := func(names []string) {
		for _, name := range names {
			fmt.Fprintf(&b, "{%q, \"", name)
			for _, c := range []byte(filepath.Join(dir, names[0])) {
				fmt.Fprintf(&b, "\\%03o", c)
			}
			b.WriteString("\"},\n")
		}
	}
	for _, a := range abi.All {
		redirect(a.Files)
	}
	redirect(abi.OpenMPIFortran)
	return b.String()
}
