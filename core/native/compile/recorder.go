package compile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/mpish/mpish/core/native/recorder"
)

const recorderFile = "libmpish_record.so"

// Recorder returns the library that records programs on the MPI of MPISH_MPICC. Where that compiler
// is not installed, as on a compute node, it is the one that was last built by that name.
func Recorder(diagnostics io.Writer) (string, error) {
	if errNotLinux != nil {
		return "", errNotLinux
	}
	name := cmp.Or(os.Getenv("MPISH_MPICC"), "mpicc")
	inputs := inputsOf(recorder.Files(""), runtime.GOARCH, name)
	latest, err := cacheDir(inputs)
	if err != nil {
		return "", err
	}
	mpicc := compiler{}
	mpicc.path, err = exec.LookPath(name)
	if err != nil {
		if prepared, missing := filepath.EvalSymlinks(filepath.Join(latest, recorderFile)); missing == nil {
			return prepared, nil
		}
		return "", fmt.Errorf("the recorder is built with your MPI's compiler; set MPISH_MPICC, "+
			"or run `mpish record` once where that is installed: %w", err)
	}
	if err := mpicc.identify(); err != nil {
		return "", err
	}
	dir, err := cached(append(inputs, mpicc.identity), recorderFile, func(dir, product string) error {
		if err := buildRecorder(build{dir: dir, diagnostics: diagnostics}, mpicc, product); err != nil {
			return fmt.Errorf("the recorder cannot be built with %s: %w", mpicc.path, err)
		}
		_ = os.Remove(latest) // there may be none
		return os.Symlink(dir, latest)
	})
	return filepath.Join(dir, recorderFile), err
}

func buildRecorder(b build, mpicc compiler, product string) error {
	var header bytes.Buffer
	b.write(map[string]string{"header.c": "#include <mpi.h>\n"})
	if err := mpicc.run(b.dir, &header, b.diagnostics, "-E", "-dD", filepath.Join(b.dir, "header.c")); err != nil {
		return err
	}
	if bytes.Contains(header.Bytes(), []byte("MPISH_ANY")) {
		return errors.New("that is mpish's own; record inside mpish with `mpish run --record`")
	}
	b.write(recorder.Files(header.String()))
	b.run(mpicc, slices.Concat(stubFlags, []string{"-c", recorder.Wrappers, "-O1", "-o", "wrappers.o"})...)
	b.run(mpicc, slices.Concat(stubFlags, []string{"-O2", "-pthread", "-fno-builtin-malloc", "-fno-builtin-calloc",
		"-shared", "-Wl,--no-as-needed", recorder.Main, "wrappers.o", "-ldl", "-o", product})...)
	return b.err
}
