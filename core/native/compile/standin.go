package compile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// standIns has the programs of an MPI installation, with the subcommand that each is.
var standIns = map[string]string{
	"mpicc": "cc", "mpicxx": "c++", "mpic++": "c++", "mpiCC": "c++", "mpifort": "fc", "mpif90": "fc", "mpif77": "fc",
	"mpiexec": "run", "mpirun": "run",
}

// Environment returns lines for a shell, after which mpish stands in for an installation of MPI.
func Environment(mpish string, diagnostics io.Writer) (string, error) {
	l, err := BuildLibrary(diagnostics)
	if err != nil {
		return "", err
	}
	cc, err := findCompiler(C)
	if err != nil {
		return "", err
	}
	fc, lacksFortran := l.compilerFor(Fortran, diagnostics)
	home, err := cached([]string{mpish, l.Dir, cc.identity, fc.bindings}, "bin", func(dir, product string) error {
		b := build{dir: dir, err: os.MkdirAll(product, 0o700)}
		if b.err != nil {
			return b.err
		}
		for name, subcommand := range standIns {
			script := fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", Quote(mpish, subcommand))
			b.err = errors.Join(b.err, os.WriteFile(filepath.Join(product, name), []byte(script), 0o700))
		}
		b.write(l.packageFiles(cc, "mpi mpi-c mpi-cxx mpich ompi ompi-c ompi-cxx"))
		if lacksFortran == nil {
			b.write(l.packageFiles(fc, "mpi-fort ompi-fort ompi-f77 ompi-f90"))
		}
		return b.err
	})
	bin := filepath.Join(home, "bin")
	text := fmt.Sprintf("export PATH=%s:\"$PATH\"\n", Quote(bin))
	text += fmt.Sprintf("export PKG_CONFIG_PATH=%s\"${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}\"\n", Quote(home))
	text += fmt.Sprintf("export MPI_HOME=%s MPISH_ALONE=%s\n", Quote(home), Quote(mpish))
	for _, pair := range [][2]string{{"CC", "cc"}, {"CXX", "cxx"}, {"FC", "fort"}, {"F90", "f90"}, {"F77", "f77"},
		{"EXEC", "exec"}} {
		text += fmt.Sprintf("export MPI%s=%s\n", pair[0], Quote(filepath.Join(bin, "mpi"+pair[1])))
	}
	return text, err
}

// packageFiles describes mpish to pkg-config, under some names.
func (l Library) packageFiles(c compiler, names string) map[string]string {
	description := fmt.Sprintf("Name: mpish\nDescription: MPI, checked\nVersion: 4.1.0\nCflags: %s\nLibs: %s\n",
		Quote(append(l.searchFlags(c), l.compileFlags(c, true)...)...), Quote(l.linkFlags(c)...))
	files := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		files[name+".pc"] = description
	}
	return files
}
