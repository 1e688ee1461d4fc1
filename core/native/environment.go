package native

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// This file gives the ranks their environment.

// withLoader has the loader put the library in front of libc, and take a front for any library of MPI's.
func withLoader(environment []string, library, audit string) []string {
	for _, setting := range []string{
		"LD_PRELOAD=" + library, "LD_AUDIT=" + audit,
		// With an auditor, the loader sizes threads' storage before it has seen the libraries.
		"GLIBC_TUNABLES=glibc.rtld.optional_static_tls=8192",
		"LSAN_OPTIONS=print_suppressions=0",
		"ASAN_OPTIONS=verify_asan_link_order=0", // the library comes first
	} {
		environment = prepend(environment, setting)
	}
	return append(environment, "GFORTRAN_UNBUFFERED_PRECONNECTED=y")
}

// listable returns a path of a file that has no separator of the loader's lists in it.
func (j *job) listable(path string) (string, error) {
	if !strings.ContainsAny(path, " :") {
		return path, nil
	}
	f, err := os.Open(path)
	j.listed = append(j.listed, f)
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), f.Fd()), err
}

// prepend puts the value of a setting in front of the list that its variable has.
func prepend(environment []string, setting string) []string {
	variable, _, _ := strings.Cut(setting, "=")
	for _, old := range slices.Backward(environment) {
		if list, found := strings.CutPrefix(old, variable+"="); found && list != "" {
			return append(environment, setting+":"+list)
		}
	}
	return append(environment, setting)
}

// rankVariables are those that MPICH's and Open MPI's launchers set, for scripts that wrap a program.
func rankVariables(rank, size int) (all []string) {
	for name := range strings.FieldsSeq("PMI_RANK MPI_LOCALRANKID OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_LOCAL_RANK") {
		all = append(all, fmt.Sprint(name, "=", rank))
	}
	for name := range strings.FieldsSeq("PMI_SIZE MPI_LOCALNRANKS OMPI_COMM_WORLD_SIZE OMPI_COMM_WORLD_LOCAL_SIZE") {
		all = append(all, fmt.Sprint(name, "=", size))
	}
	return all
}
