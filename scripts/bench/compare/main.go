//go:build linux

// Compare runs mpish and its peers side by side, and prints the ratios. ../run.sh installs the peers and calls it.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// peers is the folder that has them, and the programs.
var peers = os.Args[1]

func in(path string) string { return filepath.Join(peers, path) }

var (
	mpish   = in("mpish") + " run -n "
	mpiexec = in("mpich/bin/mpiexec") + " -n "
)

func main() {
	tables := map[string]func(){
		"programs": programs, "recording": recording, "scripts": scripts, "packing": packing, "growth": growth,
	}
	names := os.Args[2:]
	if len(names) == 0 {
		names = []string{"programs", "recording", "scripts", "packing", "growth"}
	}
	for _, name := range names {
		if tables[name] == nil {
			log.Fatalf("there is no table %s; there are programs, recording, scripts, packing and growth", name)
		}
		tables[name]()
		fmt.Println()
	}
}

func heading(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)))
}

func (s sample) String() string { return fmt.Sprintf("%.3g s, %.0f MB", s.seconds, s.megabytes) }

func needSameOutput(workload string, samples ...sample) {
	for _, s := range samples {
		if s.output != samples[0].output {
			log.Fatalf("%s prints both %q and %q", workload, samples[0].output, s.output)
		}
	}
}

func geometricMean(ratios []float64) float64 {
	product := 1.0
	for _, ratio := range ratios {
		product *= ratio
	}
	return math.Pow(product, 1/float64(len(ratios)))
}

func compare(rounds int, workload, peer, goal, ours, theirs string) {
	s := measure(rounds, ours, theirs)
	needSameOutput(workload, s...)
	fmt.Printf("| %s | %s | %s | %s | %.3g× | %s |\n", workload, s[0], peer, s[1], s[1].seconds/s[0].seconds, goal)
}

var apps = []string{"jacobi 1500", "shared_product 30", "histogram 100", "graph 60", "gradients 15"}

func programs() {
	heading("Program", "MPICH", "The same binary", "Ratio", "ThreadSanitizer", "Built by mpish", "Ratio")
	var prebuilt, built []float64
	for _, app := range apps {
		name, steps, _ := strings.Cut(app, " ")
		as := func(build string) string { return "2 " + in(name+"-"+build) + " " + steps }
		s := measure(3, mpiexec+as("mpich"), mpish+as("mpich"))
		s = append(s, measure(1, mpiexec+as("tsan"), mpish+as("mpish"))...) // these are long
		needSameOutput(name, s...)
		a, b := s[0].seconds/s[1].seconds, s[2].seconds/s[3].seconds
		prebuilt, built = append(prebuilt, a), append(built, b)
		fmt.Printf("| `%s` | %s | %s | %.2f× | %s | %s | %.2f× |\n", app, s[0], s[1], a, s[2], s[3], b)
	}
	fmt.Printf("| geometric mean | | | %.2f× | | | %.2f× |\n\n", geometricMean(prebuilt), geometricMean(built))

	heading("Calls", "mpish", "Peer", "Its time", "Ratio", "Goal")
	calls := func(rounds int, workload, goal, name string, ranks, steps int) {
		as := func(build string) string { return fmt.Sprint(ranks, " ", in(name+"-"+build), " ", steps) }
		compare(rounds, workload, "MPICH", goal, mpish+as("mpish"), mpiexec+as("mpich"))
	}
	calls(3, "`chatter.c`, 2 ranks, 500,000 steps", "0.04×", "chatter", 2, 500000)
	calls(9, "`halo.c`, 4 ranks, 10 steps", "10×", "halo", 4, 10)
	calls(5, "`halo.c`, 2 ranks, 100,000 steps", "0.2×", "halo", 2, 100000)
}

// recording uses Debian's Open MPI, for which its EZTrace is built.
func recording() {
	const launch, steps = "mpiexec.openmpi --allow-run-as-root -n 2 ", 500000
	folder := in("run.rec")
	record, chatter := in("mpish")+" record --force -o "+folder+" ", fmt.Sprint(in("chatter-debian"), " ", steps)
	s := measure(7, launch+chatter, launch+record+chatter, launch+"eztrace -t openmpi -o "+in("trace")+" "+chatter)
	checked := measure(1, in("mpish")+" run "+folder)[0]
	info, err := os.Stat(folder + "/0.rank")
	if err != nil {
		log.Fatal(err)
	}
	plain := s[0].seconds
	heading("Recording", "Measured", "Goal")
	fmt.Printf("| Time added to `chatter.c`'s %.2f s | %.2f s; EZTrace adds %.2f s | half of that |\n", plain,
		s[1].seconds-plain, s[2].seconds-plain)
	fmt.Printf("| Bytes a call | %.1f | 16 |\n", float64(info.Size())/(3.1*steps))
	fmt.Printf("| Checking it | %s: %.0f× the run | 8× |\n", checked, checked.seconds/plain)
	var ratios []float64
	for _, app := range apps {
		name, steps, _ := strings.Cut(app, " ")
		command := in(name+"-debian") + " " + steps
		s := measure(3, launch+command, launch+record+command)
		ratios = append(ratios, s[1].seconds/s[0].seconds)
	}
	fmt.Printf("| Time added to `apps/`, in the mean | %.1f%% | 3%% |\n", 100*(geometricMean(ratios)-1))
}

func scripts() {
	simgrid := "smpirun -platform cluster.xml --cfg=smpi/simulate-computation:no " +
		"--cfg=smpi/coll-selector:ompi -np %d " + in("halo-simgrid") + " 10"
	python := " " + in("mpich/bin/python")
	heading("Script", "mpish", "Peer", "Its time", "Ratio", "Goal")
	compare(9, "`halo`, 4 ranks, 10 steps", "SimGrid", "8×", mpish+"4 halo.mpish 10", fmt.Sprintf(simgrid, 4))
	compare(9, "`halo`, 1,024 ranks, 10 steps", "SimGrid", "20×, half the memory", mpish+"1024 halo.mpish 10",
		fmt.Sprintf(simgrid, 1024))
	compare(9, "`halo`, 2 ranks, 100,000 steps", "mpi4py", "2×", mpish+"2 halo.mpish 100000",
		mpiexec+"2"+python+" halo.py 100000")
	compare(9, "`attrs`, 1 rank, 100,000 rounds", "mpi4py", "1×, then 2×", mpish+"1 attrs.mpish 100000",
		mpiexec+"1"+python+" attrs.py 100000")
	s := measure(3, mpish+"10000 halo.mpish 10", mpish+"100000 halo.mpish 10")
	fmt.Printf("| `halo`, 100,000 ranks, 10 steps | %s | 10,000 ranks | %.2f s | %.1f× the time | under 2 GB, 15× |\n",
		s[1], s[0].seconds, s[1].seconds/s[0].seconds)
}

// packing gives each program one core, and takes its start-up away.
func packing() {
	heading("µs to pack and unpack", "mpish", "MPICH", "Open MPI", "Ratio to the faster")
	var ratios []float64
	// Each is repeated for about a second of the faster peer, which drowns the jitter of starting it.
	for _, l := range []struct {
		name    string
		repeats int
	}{
		{"column", 40000}, {"pixels", 8000}, {"face_rows", 120000}, {"face_points", 50000},
		{"gather", 30000}, {"ragged", 14000}, {"particles", 3000}, {"transpose", 4000},
	} {
		var commands []string
		for _, program := range []string{mpish + "1 pack.mpish", in("pack-mpich"), in("pack-openmpi")} {
			command := fmt.Sprint("taskset -c 0 ", program, " ", l.name, " ")
			commands = append(commands, command+strconv.Itoa(l.repeats+1), command+"1")
		}
		s := measure(3, commands...)
		needSameOutput(l.name, s[0], s[2])
		each := func(i int) float64 { return (s[2*i].seconds - s[2*i+1].seconds) * 1e6 / float64(l.repeats) }
		ratio := min(each(1), each(2)) / each(0)
		ratios = append(ratios, ratio)
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.2f× |\n", l.name, each(0), each(1), each(2), ratio)
	}
	fmt.Printf("| geometric mean | | | | %.2f× |\n", geometricMean(ratios))
}

// growth prints what ten times the input costs.
func growth() {
	heading("Workload", "Size", "Time", "Memory", "Against a tenth of that size")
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
