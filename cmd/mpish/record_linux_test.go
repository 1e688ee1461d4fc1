package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mpish/mpish/internal/testenv"
)

// library is a real MPI.
type library struct {
	name, mpicc, python string
	mpiexec             []string
}

func onLibraries(t *testing.T, test func(*testing.T, library)) {
	prefix := testenv.MPICH(t) + "/bin/"
	for _, l := range []library{
		{"MPICH", prefix + "mpicc", prefix + "python", []string{prefix + "mpiexec"}},
		{"Open MPI", "mpicc.openmpi", "/usr/bin/python3", []string{
			"mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "odls_base_sigkill_timeout", "0",
		}},
	} {
		t.Run(l.name, func(t *testing.T) {
			testenv.Program(t, l.mpicc)
			test(t, l)
		})
	}
}

func (l library) environment() []string {
	return []string{"MPISH_MPICC=" + l.mpicc, "MPICH_CC=cc", "UCX_MEM_EVENTS=no"}
}

func (l library) build(t *testing.T, source string) string {
	app := filepath.Join(t.TempDir(), "app")
	if strings.HasSuffix(source, ".f90") && l.name == "MPICH" {
		return buildFortranForMPICH(t, source)
	}
	compiler, modules := l.mpicc, "-I."
	if strings.HasSuffix(source, ".f90") {
		compiler, modules = "mpifort.openmpi", "-J"+t.TempDir()
	}
	runIn(t, "", "env", append(l.environment(), compiler, modules, "-g", "-w", "-pthread", source, "-o",
		app)...).want(t, 0)
	return app
}

// command returns the arguments of env that record a program.
func (l library) command(ranks, dir string, argv ...string) []string {
	return slices.Concat(l.environment(), l.mpiexec, []string{"-n", ranks, binary, "record", "-o", dir}, argv)
}

func (l library) record(t *testing.T, ranks string, argv ...string) (dir string, r result) {
	dir = filepath.Join(t.TempDir(), "run.rec")
	return dir, runIn(t, "", "env", l.command(ranks, dir, argv...)...)
}

// recordHang kills all of a job, with no warning, once its recording has stood still for a while.
func (l library) recordHang(t *testing.T, ranks string, argv ...string) (dir string) {
	dir = filepath.Join(t.TempDir(), "run.rec")
	job := exec.Command("env", l.command(ranks, dir, argv...)...)
	job.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	for last, still, tries := "", 0, 0; still < 15 && tries < 1200; tries++ {
		time.Sleep(100 * time.Millisecond)
		files, _ := filepath.Glob(dir + "/[0-9]*.rank")
		now := ""
		for _, file := range files {
			now += read(t, file)
		}
		still++
		if now != last || fmt.Sprint(len(files)) != ranks {
			last, still = now, 0
		}
	}
	runIn(t, "", testenv.Program(t, "pkill"), "-KILL", "-f", dir)
	_ = job.Wait() // it has been killed
	return dir
}

func errorsOf(found []finding) []finding {
	return slices.DeleteFunc(found, func(f finding) bool { return f.Severity != "error" })
}

func TestRecordedCorrectProgramsHaveNoError(t *testing.T) {
	onLibraries(t, func(t *testing.T, l library) {
		for _, pattern := range []string{"testdata/agreed/*.c", "scripts/examples/*.fixed.c"} {
			eachProgram(t, pattern, func(t *testing.T, file string) {
				dir, _ := l.record(t, ranksOf(t, file), l.build(t, file))
				if r, found := report(t, dir); len(errorsOf(found)) > 0 || r.status != 0 {
					t.Error(r.err)
				}
			})
		}
	})
}

func TestAReplayFollowsTheRecordedChoices(t *testing.T) {
	onLibraries(t, func(t *testing.T, l library) {
		for name := range strings.FieldsSeq("recorded/choices.c recorded/namesakes.c recorded/ticket.c " +
			"stacks/file_blocks.c stacks/attributes.f90") {
			source := "../../testdata/" + name
			dir, r := l.record(t, ranksOf(t, source), l.build(t, source))
			r.want(t, 0)
			if r, found := report(t, dir); len(found) > 0 || r.status != 0 {
				t.Errorf("%s: %s", name, r.err)
			}
		}
	})
}

func TestRecordedFaultsAreThoseOfLiveRuns(t *testing.T) {
	first := func(found []finding) string {
		if len(found) == 0 {
			return "nothing"
		}
		return fmt.Sprint(found[0].Kind, " at ", found[0].Sites[0].Line)
	}
	onLibraries(t, func(t *testing.T, l library) {
		for name := range strings.FieldsSeq("attr_comm_exhaustion attr_gc_one_rank attr_shallow_copy " +
			"attr_world_cleanup dt_recv_overlap dt_scatter_columns dt_struct_padding dt_type_leak rma_counter_race " +
			"rma_lock_across_barrier rma_no_epoch") {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				source := "../../scripts/examples/" + name + ".c"
				_, live := report(t, source)
				r, found := report(t, l.recordHang(t, ranksOf(t, source), l.build(t, source)))
				if first(found) != first(live) {
					t.Errorf("live it is %s, and recorded\n%s", first(live), r.err)
				}
			})
		}
	})
}

const endings = "../../testdata/recorded/endings.c"

func TestHowRecordedJobsEnd(t *testing.T) {
	onLibraries(t, func(t *testing.T, l library) {
		app := l.build(t, endings)
		mpish(t, l.recordHang(t, "2", app, "hang")).
			want(t, 1, "error: deadlock", "endings.c:20  in MPI_Recv", "endings.c:21  in MPI_Barrier")
		mpish(t, l.recordHang(t, "2", app, "sleep")).
			want(t, 1, "the job was killed", "endings.c:18  its last call", "endings.c:43  in MPI_Barrier")
		mpish(t, l.recordHang(t, "2", app, "poll")).want(t, 1,
			"endings.c:24  in its last call for rank 0 to send tag 5")
		for how, want := range map[string]string{
			"crash": "error: crash: the process was killed (segmentation fault)", "buffered": "warning: unsafe-send",
			"early": "warning: portability: MPI_Bcast returns only", "threads": "limit: the recording ends here",
		} {
			dir, _ := l.record(t, "2", app, how)
			if r := mpish(t, dir); !strings.Contains(r.err, want) || strings.Contains(r.err, "deadlock") {
				t.Errorf("%s: %s", how, r.err)
			}
		}
		dir, r := l.record(t, "2", "--limit", "64K", app, "long")
		r.want(t, 0, "done", "reached its limit")
		mpish(t, dir).want(t, 1, "limit: the recording ends here, at its --limit")
		again := runIn(t, "", "env", l.command("2", dir, app, "")...)
		if again.status == 0 || !strings.Contains(again.err, "--force") {
			t.Error(again.err)
		}
		runIn(t, "", "env", l.command("1", dir, "--force", app, "")...).want(t, 0)
		mpish(t, dir).want(t, 0, "loads and stores did not run")
		if info, err := os.Stat(dir + "/0.rank"); err != nil || info.Mode().Perm() != 0o600 {
			t.Error(info, err)
		}
	})
}

func TestRecordedPythonHasItsLinesAndCallbacks(t *testing.T) {
	onLibraries(t, func(t *testing.T, l library) {
		dir, r := l.record(t, "2", l.python, "../../testdata/debugged/cache.py")
		r.want(t, 0)
		runIn(t, "break copy\nc\nwhere\nc\nattrs\n", binary, "debug", dir).want(t, 0, "duplicate", "cache.py:")
		if l.name != "MPICH" {
			return
		}
		dir, _ = l.record(t, "2", l.python, "../../testdata/clients/mumps.py")
		runIn(t, "break Petsc_InnerComm_Attr_DeleteFn\nc\nstep\nwhere\nback\n", binary, "debug", dir).
			want(t, 0, "#1   Petsc_InnerComm_Attr_DeleteFn()", "delete callback of", "libpetsc")
	})
}

func TestRecordingInsideMpish(t *testing.T) {
	testenv.Compiler(t)
	for name := range strings.FieldsSeq("testdata/recorded/choices.c scripts/examples/rma_origin_reused.c " +
		"scripts/examples/attr_through_wrapper.c scripts/examples/dt_struct_padding.c " +
		"scripts/examples/rma_lock_across_barrier.c") {
		dir := filepath.Join(t.TempDir(), "run.rec")
		_, live := report(t, "--record", dir, "../../"+name)
		if r, found := report(t, dir); fmt.Sprint(found) != fmt.Sprint(live) {
			t.Errorf("live, %s has %v; recorded:\n%s", name, live, r.err)
		}
		mpish(t, "run", "--record", dir, "../../"+name).want(t, 2, "--force")
	}
}

// Each host is a network namespace with a name and a folder of its own.
func TestARecordingOfTwoHosts(t *testing.T) {
	l, hosts := library{mpicc: testenv.Program(t, "mpicc.openmpi")}, fmt.Sprint("mpish", os.Getpid())
	if exec.Command("ip", "netns", "add", hosts+"-1").Run() != nil {
		testenv.Missing(t, "the right to make network namespaces")
	}
	defer runIn(t, "", "sh", "-c", fmt.Sprintf("ip netns del %s-1; ip netns del %[1]s-2", hosts))
	runIn(t, "", "sh", "-ec", fmt.Sprintf(`ip netns add %s-2
		ip -n %[1]s-1 link add wire type veth peer name wire netns %[1]s-2
		for n in 1 2; do
			ip -n %[1]s-$n addr add 192.0.2.$n/24 dev wire
			ip -n %[1]s-$n link set wire up
			ip -n %[1]s-$n link set lo up
		done`, hosts)).want(t, 0)
	shell := script(t, fmt.Sprintf(`while [ "${1#-}" != "$1" ]; do shift; done; n=${1##*.}; shift
		exec ip netns exec %s-$n unshare --uts sh -c "hostname host$n; $*"`, hosts))
	app, root := l.build(t, "../../testdata/recorded/namesakes.c"), t.TempDir()
	rank := script(t, fmt.Sprintf(`exec %s record -o %s/$PMIX_RANK %s`, binary, root, app))
	runIn(t, "", "env", append(l.environment(), "ip", "netns", "exec", hosts+"-1", "timeout", "30", "mpiexec.openmpi",
		"--allow-run-as-root", "--mca", "plm_rsh_agent", shell, "--mca", "pml", "ob1", "--mca", "btl", "self,tcp",
		"--host", "192.0.2.1,192.0.2.2", "-n", "2", rank)...).want(t, 0)
	mpish(t, root+"/0").want(t, 2, "no file for rank 1")
	runIn(t, "", "cp", root+"/1/1.rank", root+"/0").want(t, 0)
	mpish(t, "run", "--strict", root+"/0").want(t, 0)
	runIn(t, "break MPI_Allgatherv\nc\n@1 show node\n", binary, "debug", root+"/0").want(t, 0, "world rank 1\n")
}

func TestFinishInARecordingStopsAtTheNextCall(t *testing.T) {
	runIn(t, "break copy\ncontinue\nfinish\n", binary, "debug", "../../scripts/lessons/plan.rec").
		want(t, 0, "calls MPI_Comm_free(own)")
}

const seeksFromTheEnd = `#include <mpi.h>
int main(int argc, char **argv) {
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_open(MPI_COMM_SELF, argv[0], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_seek(file, -16, MPI_SEEK_END);
    MPI_File_close(&file);
    return MPI_Finalize();
}
`

const usesTheWorldAfterADelete = `program p
  implicit none
  include 'mpif.h'
  integer :: twin, key, e
  integer(MPI_ADDRESS_KIND) :: zero = 0
  call MPI_Init(e)
  call MPI_Comm_dup(MPI_COMM_WORLD, twin, e)
  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, key, zero, e)
  call MPI_Comm_set_attr(twin, key, zero, e)
  call MPI_Comm_free(twin, e)
  call MPI_Barrier(MPI_COMM_WORLD, e)
  call MPI_Comm_free_keyval(key, e)
  call MPI_Finalize(e)
end
`

func TestWhatARecordingCannotKnowIsNoMistake(t *testing.T) {
	onLibraries(t, func(t *testing.T, l library) {
		for name, source := range map[string]string{"seek.c": seeksFromTheEnd, "delete.f90": usesTheWorldAfterADelete} {
			dir, r := l.record(t, "1", l.build(t, write(t, name, source)))
			r.want(t, 0)
			mpish(t, dir).want(t, 0)
		}
	})
}
