// Package hush silences the standard logger. Under `ulimit -v`, Starlark logs a
// remark on its speed as it starts. Go starts packages in the order of their
// paths where it may, so this one comes first.
package hush

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }
