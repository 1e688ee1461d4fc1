//go:build !linux

package mem

import "math"

func freeAddresses() uint64 { return math.MaxUint64 }
