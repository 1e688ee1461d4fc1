//go:build !unix

package prompt

// editor uses the console's own line editing.
func (p *Prompt) editor() func() (string, arrival) { return p.plain() }
