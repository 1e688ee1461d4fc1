package native

import (
	"io"
	"os"
	"os/exec"
	"sync"
)

// Streams are the ranks' standard streams.
type Streams struct {
	In *os.File // of rank 0
	// Out and Err take the output of all ranks. A file is handed to them; anything else is written to through a pipe.
	Out, Err io.Writer
	// PerRank, if set, takes each rank's output instead, and keeps Ctrl-C from the ranks.
	PerRank func(rank int) io.Writer
}

// output is the pipes of a job.
type output struct {
	pipes    []*pipe
	out, err *os.File // what all ranks write to
}

// pipe carries output to a writer, and can say when all has arrived.
type pipe struct {
	from, end *os.File
	to        io.Writer
	busy      sync.Mutex
}

// connect gives a rank its streams.
func (o *output) connect(cmd *exec.Cmd, rank int, streams Streams) (err error) {
	if rank == 0 && streams.In != nil {
		cmd.Stdin = streams.In
	}
	if streams.PerRank != nil {
		streams.Out = streams.PerRank(rank)
		streams.Err, o.out = streams.Out, nil
	}
	if o.out == nil {
		o.out, err = o.fileFor(streams.Out)
		o.err = o.out
		if err == nil && streams.Err != streams.Out {
			o.err, err = o.fileFor(streams.Err)
		}
	}
	cmd.Stdout, cmd.Stderr = o.out, o.err
	return err
}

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

// Drain passes on all that the ranks have written so far.
func (o *output) Drain() {
	for _, p := range o.pipes {
		p.drain()
	}
}

func (o *output) close() {
	o.Drain()
	for _, p := range o.pipes {
		_ = p.from.Close()
	}
}
