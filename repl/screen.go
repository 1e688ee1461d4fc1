package repl

import (
	"github.com/mpish/mpish/viz"
)

// Screen is where a front shows a session.
type Screen interface {
	Width() int
	// Draw shows output and pictures, and Complain findings and errors.
	Draw(viz.Picture)
	Complain(viz.Picture)
	Progress(text string)
}

// Consoles is the Screen of standard output and standard error.
type Consoles struct {
	*Console
	Err *Console
}

// Complain implements Screen.
func (c Consoles) Complain(p viz.Picture) {
	c.Progress("")
	c.Err.Draw(p)
}

// Interactive reports whether a person is looking at the screen.
func (c Consoles) Interactive() bool { return c.Terminal }

// Capture is a Screen that keeps what it is shown.
type Capture struct {
	Columns int
	Picture viz.Picture
	// Most, if not 0, is how many of the last lines are sure to be kept.
	Most int
}

// Width implements Screen.
func (c *Capture) Width() int { return c.Columns }

// Draw implements Screen.
func (c *Capture) Draw(p viz.Picture) {
	c.Picture.Join(p)
	if c.Most > 0 && len(c.Picture) > 2*c.Most {
		c.Picture = append(viz.Text(viz.Dim, "… earlier lines are not kept"), c.Picture[len(c.Picture)-c.Most:]...)
	}
}

// Complain implements Screen.
func (c *Capture) Complain(p viz.Picture) { c.Picture.Join(p.Wrap(c.Columns, 2)) }

// Progress implements Screen.
func (*Capture) Progress(string) {}
