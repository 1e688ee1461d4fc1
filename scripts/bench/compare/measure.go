//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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
			s := run(command)
			times[i] = append(times[i], s.seconds)
			samples[i].megabytes, samples[i].output = max(samples[i].megabytes, s.megabytes), s.output
		}
	}
	for i := range samples {
		slices.Sort(times[i])
		samples[i].seconds = times[i][rounds/2]
	}
	return samples
}

// run takes the memory of the largest process; or for mpish with ranks of their own, its own and one rank's.
func run(command string) sample {
	var out bytes.Buffer
	words := strings.Fields(command)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdout = &out
	start := time.Now()
	if err := cmd.Start(); err != nil {
		log.Fatalf("%s: %v", command, err)
	}
	ended, together := make(chan struct{}), make(chan int, 1)
	go func() { together <- peakWithChild(cmd.Process.Pid, ended) }()
	if err := cmd.Wait(); err != nil {
		log.Fatalf("%s: %v", command, err)
	}
	seconds := time.Since(start).Seconds()
	close(ended)
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	kilobytes := int(usage.Maxrss)
	if filepath.Base(words[0]) == "mpish" {
		kilobytes = max(kilobytes, <-together)
	}
	return sample{seconds, float64(kilobytes) / 1024, out.String()}
}

// peakWithChild follows a process and its largest child, in kilobytes.
func peakWithChild(pid int, ended <-chan struct{}) int {
	own, child := 0, 0
	for {
		select {
		case <-ended:
			return own + child
		case <-time.After(50 * time.Millisecond):
		}
		own = max(own, peak(strconv.Itoa(pid)))
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for each := range strings.FieldsSeq(string(children)) {
				child = max(child, peak(each))
			}
		}
	}
}

// peak is 0 for a process that has gone.
func peak(pid string) (kilobytes int) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes
}
