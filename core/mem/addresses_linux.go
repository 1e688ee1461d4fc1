package mem

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// freeAddresses is how much more the process may map, under `ulimit -v` and `ulimit -d`.
func freeAddresses() uint64 {
	var all, data, other uint64
	pages, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as used
	_, _ = fmt.Sscan(string(pages), &all, &other, &other, &other, &other, &data)
	free := uint64(math.MaxUint64)
	for resource, used := range map[int]uint64{unix.RLIMIT_AS: all, unix.RLIMIT_DATA: data} {
		var allowed unix.Rlimit
		if unix.Getrlimit(resource, &allowed) == nil {
			free = min(free, allowed.Cur-min(allowed.Cur, used*uint64(os.Getpagesize())))
		}
	}
	return free
}
