package native

import (
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/internal/spool"
)

// output is the pipes of a job.
type output struct {
	pipes    []*pipe
	out, err *os.File // what the last rank writes to
	ordered  *orderedOutput
	ends     []*os.File // of its pipes
	// For the debugger, each rank has a pipe of its own.
	spools []*spool.Spool
	print  func(rank int, text string)
}

// pipe carries output to a writer, and can say when all has arrived.
type pipe struct {
	from, end *os.File
	to        io.Writer
	busy      sync.Mutex
}

// connect gives a rank its streams.
func (o *output) connect(cmd *exec.Cmd, rank int, s debug.Setup) (err error) {
	if rank == 0 && s.In != nil {
		in, err := s.In()
		if err != nil {
			return err
		}
		cmd.Stdin = in
	}
	if s.Debug {
		own := &spool.Spool{}
		o.spools, o.print = append(o.spools, own), s.Print
		o.out, err = o.fileFor(own)
	} else {
		o.out, err = o.standardOutput(s.Out)
	}
	switch {
	case s.Debug || s.Err == s.Out:
		o.err = o.out
	case err == nil && o.err == nil:
		o.err, err = o.fileFor(s.Err)
	}
	cmd.Stdout, cmd.Stderr = o.out, o.err
	return err
}

// standardOutput returns the next rank's.
func (o *output) standardOutput(to io.Writer) (end *os.File, err error) {
	if f, ok := to.(*os.File); ok {
		return f, nil
	}
	if o.ordered == nil {
		o.ordered, err = newOrderedOutput(to)
	}
	if err != nil {
		return nil, err
	}
	end, err = o.ordered.add()
	o.ends = append(o.ends, end)
	return end, err
}

// fileFor hands a file to the ranks as it is, and writes to anything else through a pipe.
func (o *output) fileFor(to io.Writer) (*os.File, error) {
	if f, ok := to.(*os.File); ok {
		return f, nil
	}
	from, end, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{from: from, end: end, to: to}
	o.pipes = append(o.pipes, p)
	go func() {
		// The pipe is emptied under the lock, and only waited for outside it.
		for awaitInput(from) {
			p.drain()
		}
	}()
	return end, nil
}

// closeEnds leaves the pipes' other ends to the processes.
func (o *output) closeEnds() {
	for _, end := range o.ends {
		_ = end.Close()
	}
	for _, p := range o.pipes {
		_ = p.end.Close()
	}
}

func (p *pipe) drain() {
	p.busy.Lock()
	defer p.busy.Unlock()
	data := make([]byte, unread(p.from))
	if n, _ := io.ReadFull(p.from, data); n > 0 {
		_, _ = p.to.Write(data[:n]) // a writer that can fail keeps its own error
	}
}

// passOn does that with all that the ranks have written so far.
func (o *output) passOn() {
	o.ordered.passOnAll()
	for _, p := range o.pipes {
		p.drain()
	}
	for rank, own := range o.spools {
		o.print(rank, own.Take())
	}
}

func (o *output) closePipes() {
	o.ordered.close()
	for _, p := range o.pipes {
		p.drain()
		_ = p.from.Close()
	}
}
