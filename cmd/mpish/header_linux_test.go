package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/internal/testenv"
)

// preprocessed returns what the preprocessor makes of MPICH's mpi.h.
func preprocessed(t *testing.T, flag string) string {
	t.Helper()
	r := runIn(t, "#include <mpi.h>\n", "cc", "-I"+testenv.MPICH(t)+"/include", "-E", flag, "-x", "c", "-")
	r.want(t, 0)
	return r.out
}

func matches(pattern, text string) (names []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		names = append(names, m[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// TestTheHeaderIsMPICHs prints the type of every function and typedef, and the value and
// type of every constant, that MPICH's header has: once with that header, and once with ours.
func TestTheHeaderIsMPICHs(t *testing.T) {
	testenv.Compiler(t)
	macros, declarations := preprocessed(t, "-dM"), preprocessed(t, "-P")
	enumerators := slices.DeleteFunc(matches(`(?m)^\s*(MPI_[A-Z0-9_]+)\s*(?:=[^,]*)?,?$`, declarations),
		func(name string) bool { return strings.HasSuffix(name, "_T") }) // those are MPICH's numbers for its functions
	constants := slices.Concat(matches(`(?m)^#define (MPI_[A-Z0-9_]+) \S`, macros), enumerators)
	constants = slices.DeleteFunc(constants, func(name string) bool {
		// mpish follows MPI 4.1, and the standard has no constants for what is invalid in MPI_T.
		return strings.HasSuffix(name, "VERSION") ||
			strings.HasSuffix(name, "_INVALID") && strings.HasPrefix(name, "MPI_T_")
	})
	functions := matches(`(?m)^\w+ (P?MPI_\w+)\(`, declarations)
	typedefs := matches(`typedef [^;{]*?\b(MPI_\w+)\)? ?[;(]`, declarations)
	if len(constants) < 300 || len(functions) < 1000 || len(typedefs) < 40 {
		t.Fatalf("found only %d constants, %d functions and %d typedefs", len(constants), len(functions), len(typedefs))
	}
	source := `#include <mpi.h>
#include <iostream>
#include <type_traits>
#include <typeinfo>
template <class T> void show(const char *name, T value) {
  if constexpr (std::is_enum_v<T>) show(name, int(value));
  else if constexpr (std::is_function_v<std::remove_pointer_t<T>>)
    std::cout << name << ' ' << typeid(T).name() << !value << '\n';
  else if constexpr (std::is_same_v<T, const char *>) std::cout << name << ' ' << value << '\n';
  else std::cout << name << ' ' << typeid(T).name() << ' ' << (long)value << '\n';
}
#define TYPE(x) std::cout << #x << ' ' << typeid(x).name() << '\n';
int main() {
`
	for _, name := range constants {
		source += fmt.Sprintf("show(%q, %[1]s);\n", name)
	}
	for _, name := range slices.Concat(functions, typedefs) {
		if slices.Contains(table.Unsupported(), strings.TrimPrefix(name, "P")) {
			source += fmt.Sprintf("(void)sizeof(&%s);\n", name) // it takes any arguments
		} else {
			source += fmt.Sprintf("TYPE(%s)\n", name)
		}
	}
	file, ours := write(t, "all.cpp", source+"}\n"), filepath.Join(t.TempDir(), "all")
	mpish(t, "c++", "-std=c++17", file, "-o", ours).want(t, 0)
	want := strings.Split(runIn(t, "", buildForMPICH(t, "c++", "-std=c++17", file)).out, "\n")
	got := strings.Split(runIn(t, "", ours).out, "\n")
	if len(got) != len(want) || len(got) < len(constants) {
		t.Fatalf("%d lines, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s, want %s", got[i], want[i])
		}
	}
}
