package native

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/record"
	"github.com/mpish/mpish/core/replay"
)

// This file is `mpish record`: it runs one rank of a program on its own MPI, and ends as that does.

// launchersRank returns the rank that some launcher has given this process, or 0.
func launchersRank() int {
	for name := range strings.FieldsSeq("PMIX_RANK PMI_RANK OMPI_COMM_WORLD_RANK PALS_RANKID SLURM_PROCID") {
		if rank, err := strconv.Atoi(os.Getenv(name)); err == nil && rank >= 0 {
			return rank
		}
	}
	return 0
}

// Run returns the program's exit status. If a signal has killed that, it kills this process too.
func (r Recording) Run(argv []string) (status int, err error) {
	if filepath.Ext(argv[0]) == ".py" {
		argv = append([]string{cmp.Or(os.Getenv("MPISH_PYTHON"), "python3")}, argv...)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	if cmd.Err != nil {
		return 0, cmd.Err
	}
	ours, theirs, err := r.prepare(cmd)
	if err != nil {
		return 0, err
	}
	runtime.LockOSThread() // the child dies with the thread that has started it
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	_ = unix.Close(theirs) // the child has it
	a, served := &annotator{in: bufio.NewReader(ours), out: ours}, make(chan struct{})
	go func() {
		a.serve(&Executable{path: cmd.Path, files: debuginfo.NewFiles()})
		close(served)
	}()
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // it may have ended
		}
	}()
	_ = cmd.Wait()                                  // its state says how it has ended
	_ = unix.Shutdown(int(ours.Fd()), unix.SHUT_RD) // a child of its own may still have the other end
	<-served
	return r.finish(a.path, cmd), nil
}

// prepare returns the two ends of the channel. The program inherits its own, as it does the launcher's.
func (r Recording) prepare(cmd *exec.Cmd) (ours *os.File, theirs int, err error) {
	library, err := compile.Recorder(os.Stderr)
	if err != nil {
		return nil, 0, err
	}
	library, err = (&job{}).listable(library)
	if err != nil {
		return nil, 0, err
	}
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return nil, 0, err
	}
	if err := record.Clear(r.Dir, launchersRank(), r.Force); err != nil {
		return nil, 0, err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, 0, err
	}
	unix.CloseOnExec(ends[0])
	var about unix.Stat_t
	err = unix.Fstat(ends[1], &about)
	settings := fmt.Sprintf("MPISH_RECORD=%d %d %d %d %d %s", ends[1], about.Ino, r.Limit, replay.Flag(r.Force),
		launchersRank(), dir)
	cmd.Env = append(prepend(os.Environ(), "LD_PRELOAD="+library), settings)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return os.NewFile(uintptr(ends[0]), "recorder"), ends[1], err
}

func (r Recording) finish(path string, cmd *exec.Cmd) (status int) {
	wait, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	end, code := record.Exited, wait.ExitStatus()
	if wait.Signaled() {
		end, code = record.Signalled, int(wait.Signal())
	}
	h, err := record.Finish(path, end, code)
	switch {
	case path == "" && end == record.Exited && code == 0:
		fmt.Fprintf(os.Stderr, "mpish: nothing of %s is recorded: it has made no call to a shared library of MPI's\n",
			cmd.Args[0])
	case err == nil && r.Force && h.Rank == 0 && h.Size > 0:
		record.RemoveFrom(r.Dir, int(h.Size))
	}
	if !wait.Signaled() {
		return code
	}
	// Go would take the signal for its own, so a shell is killed by it instead.
	const signalled = 128
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", fmt.Sprintf("ulimit -c 0; kill -%d $$", code)}, nil)
	return signalled + code
}
