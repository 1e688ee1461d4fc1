//go:build !linux

package script

import "math"

func freeAddresses() uint64 { return math.MaxUint64 }
