package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/lesson"
	"github.com/mpish/mpish/repl/prompt"
	"github.com/mpish/mpish/repl/web"
	"github.com/mpish/mpish/viz"
)

func (a *app) play() *cobra.Command {
	var (
		check, update bool
		page, site    string
		pause         time.Duration
	)
	c := &cobra.Command{Use: "play [LESSON]", Short: "Play a lesson, or list the built-in ones"}
	c.Flags().BoolVar(&check, "check", false, "fail, with a diff, where the files' recorded output is not what happens")
	c.Flags().BoolVar(&update, "update", false, "rewrite the files' recorded output")
	c.Flags().StringVar(&page, "html", "", "write the lesson to a `file`, as one page")
	c.Flags().StringVar(&site, "site", "",
		"write a web site with the lessons, or else the built-in course, to a `folder`")
	c.Flags().DurationVar(&pause, "auto", 0, "play by itself, with this pause between steps")
	c.Flags().Lookup("auto").NoOptDefVal = "2s"
	c.ValidArgsFunction = func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		all, _ := lesson.Builtin()
		for _, l := range all {
			names = append(names, cobra.CompletionWithDesc(l.Name, l.Title))
		}
		return names, cobra.ShellCompDirectiveDefault
	}
	c.RunE = func(_ *cobra.Command, args []string) error {
		a.catchSignals()
		switch {
		case site != "" && (check || update || page != "" || pause > 0):
			return errors.New("--site goes with no other flag")
		case site != "":
			return a.writeSite(site, args)
		case len(args) == 0 && !check && !update && page == "":
			return a.listLessons()
		case len(args) > 0 && (check || update):
			return a.checkLessons(args, update)
		case len(args) != 1:
			return errors.New("play takes one lesson; with --check or --update, one or more files")
		}
		l, err := lesson.Open(args[0])
		switch {
		case err != nil:
			return err
		case page != "":
			return a.writePage(page, l)
		case prompt.Interactive() || pause > 0 && a.out.Terminal:
			return l.Play(a.out, pause, a.Interrupt)
		}
		return l.Print(a.out, a.Interrupt)
	}
	return c
}

func (a *app) listLessons() error {
	all, err := lesson.Builtin()
	var rows [][]viz.Span
	finished, next := lesson.Finished(), ""
	for _, l := range all {
		mark := "✓"
		if !slices.Contains(finished, l.Name) {
			mark, next = " ", cmp.Or(next, l.Name)
		}
		rows = append(rows, []viz.Span{
			viz.Good.Of(mark), viz.Dim.Ofs("%2d", l.Number), viz.Cyan.Of(l.Name), viz.Plain.Of(l.Title),
		})
	}
	advice := "Take them from the top, or from `tour` if you know MPI. Play one by its name or number: mpish play "
	a.out.Draw(append(viz.Table(a.out.Width(), rows), nil))
	a.out.Draw(viz.Text(viz.Dim, advice+cmp.Or(next, "tour")).Wrap(a.out.Width(), 0))
	return err
}

func (a *app) writePage(file string, l *lesson.Lesson) error {
	info, err := os.Stat(file)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 && !strings.HasPrefix(filepath.Ext(file), ".htm") {
		return fmt.Errorf("%s exists, and --html replaces only a file that ends in .html", file)
	}
	a.err.Draw(l.Slips())
	text, err := l.HTML(a.Interrupt)
	if err != nil {
		return err
	}
	return repl.WriteFile(file, []byte(text))
}

func (a *app) writeSite(dir string, names []string) error {
	lessons, err := lesson.Builtin()
	if len(names) > 0 {
		lessons = nil
	}
	for _, name := range names {
		l, err := lesson.Open(name)
		if err == nil {
			a.err.Draw(l.Slips())
			_, err = l.HTML(a.Interrupt) // a lesson that cannot be played is not handed out
		}
		if err != nil {
			return err
		}
		lessons = append(lessons, l)
	}
	if err == nil {
		err = web.WriteSite(dir, lessons)
	}
	if err == nil {
		a.out.Draw(viz.Text(viz.Plain, "wrote the site to "+dir+"; any web server can serve it"))
	}
	return err
}

func (a *app) checkLessons(files []string, update bool) error {
	for _, file := range files {
		open := lesson.Open
		if update {
			open = lesson.Read // only a file can be rewritten
		}
		l, err := open(file)
		if err != nil {
			return err
		}
		a.err.Draw(l.Slips())
		diff, err := l.Check(a.Interrupt)
		if err == nil && update && len(diff) > 0 {
			err, diff = repl.WriteFile(file, []byte(l.String())), viz.Text(viz.Plain, "updated "+file)
		} else if len(diff) > 0 {
			a.status = repl.Failure
		}
		if err != nil {
			a.status, diff = repl.Failure, viz.Text(viz.Bad, err.Error())
		}
		a.out.Draw(diff)
	}
	return nil
}
