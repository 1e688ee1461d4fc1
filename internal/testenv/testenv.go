// Package testenv finds what some tests need beyond Go.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips a test for want of something, or fails it in CI, which must have everything.
func Missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI lacks " + what)
	}
	t.Skip("needs " + what)
}

// Program returns the path of a program that a test needs.
func Program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Compiler skips a test where mpish cannot run compiled programs.
func Compiler(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		Missing(t, "Linux")
	}
	Program(t, "cc")
}

// MPICH returns the prefix of an installation with MPICH, mpi4py, petsc4py and parallel h5py.
func MPICH(t *testing.T) string {
	t.Helper()
	prefix := os.Getenv("MPISH_TEST_MPICH")
	if _, err := os.Stat(filepath.Join(prefix, "lib", "libmpi.so.12")); err != nil {
		Missing(t, "MPISH_TEST_MPICH: a prefix with conda-forge's mpich, mpi4py, petsc4py and parallel h5py")
	}
	return prefix
}
