//go:build linux

// Compare runs mpish and its peers side by side, and prints the ratios. ../run.sh installs the peers and calls it.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is the median wall time of some runs, and their peak memory.
type sample struct {
	seconds, megabytes float64
	output             string
}

// measure runs commands in turn, so that all meet the same machine.
func measure(rounds int, commands ...string) []sample {
	samples, times := make([]sample, len(commands)), make([][]float64, len(commands))
	for range rounds {
		for i, command := range commands {
			var out bytes.Buffer
			words := strings.Fields(command)
			cmd := exec.Command(words[0], words[1:]...)
			cmd.Stdout = &out
			start := time.Now()
			if err := cmd.Run(); err != nil {
				log.Fatalf("%s: %v", command, err)
			}
			times[i] = append(times[i], time.Since(start).Seconds())
			usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
			samples[i].megabytes, samples[i].output = max(samples[i].megabytes, float64(usage.Maxrss)/1024),
				out.String()
		}
	}
	for i := range samples {
		slices.Sort(times[i])
		samples[i].seconds = times[i][rounds/2]
	}
	return samples
}

func compare(rounds int, workload, peer, goal, ours, theirs string) {
	s := measure(rounds, ours, theirs)
	if s[0].output != s[1].output {
		log.Fatalf("%s: mpish prints %q, and %s %q", workload, s[0].output, peer, s[1].output)
	}
	fmt.Printf("| %s | %.3f s, %.0f MB | %s | %.3f s, %.0f MB | %.2f× | %s |\n",
		workload, s[0].seconds, s[0].megabytes, peer, s[1].seconds, s[1].megabytes, s[1].seconds/s[0].seconds, goal)
}

func main() {
	peers := os.Args[1]
	in := func(path string) string { return filepath.Join(peers, path) }
	mpish, mpiexec := in("mpish")+" run -n ", in("mpich/bin/mpiexec")+" -n "
	simgrid := "smpirun -platform cluster.xml --cfg=smpi/simulate-computation:no " +
		"--cfg=smpi/coll-selector:ompi -np %d " + in("halo-simgrid") + " 10"
	python := " " + in("mpich/bin/python")
	fmt.Println("| Workload | mpish | Peer | Its time | Ratio | Goal |\n| --- | --- | --- | --- | --- | --- |")
	compare(9, "`halo`, 4 ranks, 10 steps", "SimGrid", "4×", mpish+"4 halo.mpish 10", fmt.Sprintf(simgrid, 4))
	compare(11, "`halo`, 1,024 ranks, 10 steps", "SimGrid", "20×, half the memory", mpish+"1024 halo.mpish 10",
		fmt.Sprintf(simgrid, 1024))
	compare(9, "`halo`, 2 ranks, 100,000 steps", "mpi4py", "2×", mpish+"2 halo.mpish 100000",
		mpiexec+"2"+python+" halo.py 100000")
	compare(9, "`attrs`, 1 rank, 100,000 rounds", "mpi4py", "2×", mpish+"1 attrs.mpish 100000",
		mpiexec+"1"+python+" attrs.py 100000")
	compare(9, "`halo.c`, 4 ranks, 10 steps", "MPICH", "10×", mpish+"4 "+in("halo-mpish")+" 10",
		mpiexec+"4 "+in("halo-mpich")+" 10")
	compare(3, "`halo.c`, 2 ranks, 100,000 steps", "MPICH", "0.1×", mpish+"2 "+in("halo-mpish")+" 100000",
		mpiexec+"2 "+in("halo-mpich")+" 100000")
	s := measure(3, mpish+"10000 halo.mpish 10", mpish+"100000 halo.mpish 10")
	fmt.Printf("| `halo`, 100,000 ranks, 10 steps | %.1f s, %.0f MB | 10,000 ranks | %.2f s | %.1f× the time | "+
		"under 2 GB, 15× |\n",
		s[1].seconds, s[1].megabytes, s[0].seconds, s[1].seconds/s[0].seconds)

	fmt.Println("\n| µs to pack and unpack | mpish | MPICH | Open MPI | Ratio to the faster |\n" +
		"| --- | --- | --- | --- | --- |")
	// Each is repeated for about a second of the faster peer, which drowns the jitter of starting it.
	layouts, product := []struct {
		name    string
		repeats int
	}{
		{"column", 40000}, {"pixels", 8000}, {"face_rows", 120000}, {"face_points", 50000},
		{"gather", 30000}, {"ragged", 14000}, {"particles", 3000}, {"transpose", 4000},
	}, 1.0
	for _, l := range layouts {
		layout, repeats := l.name, l.repeats
		var commands []string
		for _, program := range []string{mpish + "1 pack.mpish", in("pack-mpich"), in("pack-openmpi")} {
			commands = append(commands, fmt.Sprint(program, " ", layout, " ", repeats+1),
				fmt.Sprint(program, " ", layout, " 1"))
		}
		s := measure(5, commands...)
		each := func(i int) float64 { return (s[2*i].seconds - s[2*i+1].seconds) * 1e6 / float64(repeats) }
		if s[0].output != s[2].output {
			log.Fatalf("%s: mpish prints %q, and MPICH %q", layout, s[0].output, s[2].output)
		}
		ratio := min(each(1), each(2)) / each(0)
		product *= ratio
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.2f× |\n", layout, each(0), each(1), each(2), ratio)
	}
	fmt.Printf("| geometric mean | | | | %.2f× |\n", math.Pow(product, 1/float64(len(layouts))))
	growth(mpish)
}

// growth prints what ten times the input costs.
func growth(mpish string) {
	fmt.Println("\n| Workload | Size | Time | Memory | Against a tenth of that size |\n| --- | --- | --- | --- | --- |")
	for line := range strings.Lines(measure(1, mpish+"1 growth.mpish")[0].output) {
		name, unit, _ := strings.Cut(strings.TrimSpace(line), " ")
		command, size, shown := mpish+"%d growth.mpish "+name, 10000, "10,000"
		if unit == "items" {
			command, size, shown = mpish+"2 growth.mpish "+name+" %d", 100000, "100,000"
		}
		s := measure(3, fmt.Sprintf(command, size/10), fmt.Sprintf(command, size))
		fmt.Printf("| %s | %s %s | %.2f s | %.0f MB | %.0f× |\n", name, shown, unit, s[1].seconds, s[1].megabytes,
			s[1].seconds/s[0].seconds)
	}
}
