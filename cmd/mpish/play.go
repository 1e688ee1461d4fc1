package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/lesson"
	"github.com/mpish/mpish/repl/prompt"
	"github.com/mpish/mpish/viz"
)

func (a *app) play() *cobra.Command {
	var (
		check, update bool
		page          string
		pause         time.Duration
	)
	c := &cobra.Command{Use: "play [LESSON]", Short: "Play a lesson, or list the built-in ones"}
	c.Flags().BoolVar(&check, "check", false, "fail, with a diff, where the files' recorded output is not what happens")
	c.Flags().BoolVar(&update, "update", false, "rewrite the files' recorded output")
	c.Flags().StringVar(&page, "html", "", "write the lesson to a `file`, as one page")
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
			text, err := l.HTML(a.Interrupt)
			if err != nil {
				return err
			}
			return repl.WriteFile(page, []byte(text))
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
	for i, l := range all {
		rows = append(rows, []viz.Span{viz.Dim.Ofs("%2d", i+1), viz.Cyan.Of(l.Name), viz.Plain.Of(l.Title)})
	}
	a.out.Draw(append(viz.Table(a.out.Width(), rows), nil, viz.Line{
		viz.Dim.Of("Play one by its name or number: mpish play tour"),
	}))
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
