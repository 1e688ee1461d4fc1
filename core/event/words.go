package event

import (
	"fmt"
	"strconv"
)

// This file writes numbers as sentences have them.

// Number writes n with its thousands apart.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-' && (n >= 10000 || n <= -10000); i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural writes "1 block" or "3 blocks".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Bytes writes "byte 4" or "bytes 4-7".
func Bytes(lo, hi int) string {
	if hi <= lo {
		return "no bytes"
	}
	if hi-lo == 1 {
		return fmt.Sprintf("byte %d", lo)
	}
	if lo < 0 {
		return fmt.Sprintf("bytes %d to %d", lo, hi-1)
	}
	return fmt.Sprintf("bytes %d-%d", lo, hi-1)
}

func (t *Transfer) String() string {
	if t.Dynamic {
		return fmt.Sprintf("%s at %#x", Plural(t.Hi-t.Lo, "byte"), t.Lo)
	}
	return Bytes(t.Lo, t.Hi)
}
