// Package scripts holds the built-in course. The examples and benchmarks beside it are not embedded.
package scripts

import "embed"

// Lessons has the course's files, in lessons/.
//
//go:embed lessons
var Lessons embed.FS
