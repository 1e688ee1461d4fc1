// Mpish is a shell and debugger for MPI.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/compile"
	_ "github.com/mpish/mpish/internal/hush"
	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/prompt"
	"github.com/mpish/mpish/repl/tui"
	"github.com/mpish/mpish/viz"
)

// version is set when a release is built.
var version = "development"

// app is what the subcommands share.
type app struct {
	repl.Options
	like, schedule, suppress, expect string
	sizes                            []int     // if -n has several
	first                            repl.Part // what the flags say of the first program
	out, err                         *repl.Console
	status                           int
}

func main() {
	if os.Getenv("GOGC") == "" {
		tuneCollector()
	}
	a := &app{out: repl.NewConsole(os.Stdout), err: repl.NewConsole(os.Stderr)}
	root := a.root()
	args, err := launcherFlags(os.Args[1:])
	if err == nil {
		root.SetArgs(args)
		err = root.Execute()
	}
	if err != nil {
		a.status = a.Refuse(a.err, err)
	}
	if err := a.out.Lost; err != nil {
		a.status = max(a.status, repl.Failure)
		if !errors.Is(err, syscall.EPIPE) { // whoever closed the pipe knows
			a.err.Draw(viz.Text(viz.Bad, "mpish: "+err.Error()))
		}
	}
	os.Exit(cmp.Or(a.Signals.Status(), a.status))
}

func (a *app) root() *cobra.Command {
	root := a.withWorld(&cobra.Command{
		Use:   "mpish [FILE [ARG...]]",
		Short: "A shell and debugger for MPI",
		Long: "mpish holds a whole multi-rank MPI in one process. Without arguments it gives a prompt;\n" +
			"with a FILE it is `mpish run`. FILE is a script, a source in C, C++, Fortran or Python, or an executable.",
		Example: "  mpish                  the prompt\n  mpish play tour        a first lesson\n" +
			"  mpish run -n 2 bug.c   run and check a program",
		Version: version, Args: cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true,
	}, func(args []string) error {
		if len(args) == 0 {
			return a.session(nil, false)
		}
		return a.batch(args, a.runAll, false)
	})
	root.AddCommand(a.runner(), a.debugger(), a.explorer(), a.play(), a.recorder())
	root.AddCommand(a.compiler("cc", compile.C, "Compile and link, like mpicc"))
	root.AddCommand(a.compiler("c++", compile.Cxx, "Compile and link C++, like mpicxx"))
	root.AddCommand(a.compiler("fc", compile.Fortran, "Compile and link Fortran, like mpifort"), standIn())
	return root
}

// withFile makes a subcommand that takes a program.
func (a *app) withFile(name, help string, run func(args []string) error) *cobra.Command {
	return a.withWorld(&cobra.Command{Use: name + " FILE [ARG...]", Short: help, Args: needFile, Version: version}, run)
}

func (a *app) runner() *cobra.Command {
	c := a.withFile("run", "Run a program on every rank, or replay a recording, and check it",
		func(args []string) error {
			return a.batch(args, a.runAll, false)
		})
	c.Flags().StringVar(&a.first.Recording.Dir, "record", "", "also record a compiled program's run, in a `folder`")
	c.Flags().StringVar(&a.expect, "expect", "", "fail unless the output has the lines of this `file`, in any order")
	c.Flags().BoolVar(&a.first.Recording.Force, "force", false, "let --record replace a recording")
	return c
}

func (a *app) runAll(b *repl.Batch) int {
	switch {
	case len(a.sizes) > 1:
		return b.Grade(a.sizes, a.expect)
	case a.expect != "":
		return b.Grade([]int{a.Ranks}, a.expect)
	}
	return b.Run()
}

func (a *app) debugger() *cobra.Command {
	var fullScreen bool
	c := a.withFile("debug", "Stop a program before its first statement, at the prompt", func(args []string) error {
		p, err := a.load(args)
		if err == nil {
			err = p.CheckOptions(&a.Options, false)
		}
		if err != nil {
			return err
		}
		if p.Caveat() != "" {
			a.out.Draw(viz.Text(viz.Dim, p.Caveat()))
		}
		return a.session(p, fullScreen)
	})
	c.Flags().BoolVar(&fullScreen, "tui", false, "open the full-screen view")
	return c
}

func (a *app) explorer() *cobra.Command {
	var budget int
	c := a.withFile("explore", "Run a program under every behaviour that MPI allows", func(args []string) error {
		return a.batch(args, func(b *repl.Batch) int { return b.Explore(budget) }, true)
	})
	c.Flags().IntVar(&budget, "budget", repl.DefaultBudget, "the most runs to try")
	return c
}

func needFile(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("a FILE is missing: mpish %s", c.Use)
	}
	return nil
}

// withWorld gives a command the flags that describe a world.
func (a *app) withWorld(c *cobra.Command, run func(args []string) error) *cobra.Command {
	flags := c.Flags()
	flags.SetInterspersed(false)
	partFlags(flags, &a.first)
	flags.Lookup("ranks").Value = sizeList{&a.first.Ranks, &a.sizes}
	flags.StringVar(&a.like, "like", "", "take a `library`'s choices: mpich, openmpi or simgrid")
	flags.StringVar(&a.Report, "report", "", "also write the findings to a `file`: JSON, or SARIF if it ends in .sarif")
	flags.StringVar(&a.suppress, "suppress", "", "leave out the findings that the lines KIND:PATTERN of a `file` match")
	flags.BoolVar(&a.Strict, "strict", false, "let warnings fail the run")
	flags.StringVar(&a.schedule, "schedule", "", "repeat the run whose `token` explore printed")
	flags.DurationVar(&a.Timeout, "timeout", 0, "stop after this long, and show where each rank is")
	_ = c.RegisterFlagCompletionFunc("like",
		cobra.FixedCompletions([]string{"mpich", "openmpi", "simgrid"}, cobra.ShellCompDirectiveNoFileComp))
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		a.Ranks = a.first.Ranks
		a.Like, err = mpi.Like(a.like)
		if err == nil && flags.Changed("ranks") {
			err = repl.CheckRanks(a.Ranks)
		}
		if runs := c.Name() == "run" || !c.HasParent() && len(args) > 0; len(a.sizes) > 1 &&
			(!runs || a.Report != "" || a.first.Recording.Dir != "") {
			err = errors.New("-n takes several sizes only to run a FILE, and without --report or --record")
		}
		if a.Timeout < 0 {
			err = fmt.Errorf("--timeout is %s; expected a time such as 10s", a.Timeout)
		}
		if err == nil && flags.Changed("suppress") {
			a.Suppress, err = repl.ReadSuppressions(a.suppress)
		}
		if err == nil && flags.Changed("schedule") {
			a.Schedule, err = explore.Parse(a.schedule)
		}
		if err != nil {
			return err
		}
		return run(args)
	}
	return c
}

func (a *app) catchSignals() {
	a.Signals = repl.CatchSignals()
	a.Interrupt = &a.Signals.Interrupt
}

func (a *app) batch(args []string, run func(*repl.Batch) int, explores bool) error {
	p, err := a.load(args)
	if err == nil {
		err = p.CheckOptions(&a.Options, explores)
	}
	if err == nil {
		a.catchSignals()
		a.Signals.BeforeExit(func() { select {} }) // the run ends by itself, with its findings
		a.status = run(&repl.Batch{Options: a.Options, Program: p, Out: a.out, Err: a.err, Stdin: os.Stdin})
	}
	return err
}

func (a *app) session(p *repl.Program, fullScreen bool) error {
	interactive := prompt.Interactive()
	if fullScreen && !interactive {
		return errors.New("--tui needs a terminal")
	}
	a.catchSignals()
	a.out.GiveUp = a.Interrupt
	s, err := repl.New(a.Options, p, repl.Consoles{Console: a.out, Err: a.err})
	if err != nil {
		return err
	}
	a.Signals.BeforeExit(s.Salvage)
	if !interactive {
		prompt.Pipe(s, os.Stdin)
		a.status = s.End()
		return nil
	}
	s.FullScreen = fullScreen
	if p == nil {
		a.out.Draw(prompt.Greeting(s, a.out.Width()))
	}
	err = (&prompt.Prompt{Session: s, FullScreen: tui.Run}).Run()
	s.End() // a person has seen the mistakes, so they do not fail the shell
	return err
}

func (a *app) compiler(name string, language compile.Language, help string) *cobra.Command {
	c := &cobra.Command{Use: name + " ARG...", Short: help, DisableFlagParsing: true}
	c.RunE = func(_ *cobra.Command, args []string) error {
		err := compile.Wrap(language, args, os.Stdin, os.Stdout, os.Stderr)
		if failed, ok := errors.AsType[*exec.ExitError](err); ok && !strings.Contains(err.Error(), "\n") {
			a.status = failed.ExitCode() // the compiler has said why
			return nil
		}
		return err
	}
	return c
}
