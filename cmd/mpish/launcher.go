package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/repl"
)

// This file lets mpish take mpiexec's command lines.

// placement has mpiexec's flags that say where ranks run or how they connect, with the number of their values.
// Here all ranks run on this machine, and share its cores.
var placement = map[string]int{
	"oversubscribe": 0, "allow-run-as-root": 0, "use-hwthread-cpus": 0, "quiet": 0, "genvall": 0, "envall": 0,
	"bind-to": 1, "map-by": 1, "rank-by": 1, "host": 1, "hosts": 1, "H": 1, "hostfile": 1, "machinefile": 1, "f": 1,
	"ppn": 1, "npernode": 1, "launcher": 1, "iface": 1, "mca": 2, "prtemca": 2, "pmixmca": 2,
}

// launcherFlags rewrites mpiexec's flags, among those before FILE, as mpish's own.
func launcherFlags(args []string) (own []string, err error) {
	takeValues := strings.Fields("-n --ranks --like --report --schedule --timeout --budget --suppress --env --wdir " +
		"--record")
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") && args[0] != "--" ||
		slices.Contains([]string{"run", "debug", "explore"}, args[0]) && len(own) == 0) {
		name, _, attached := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		values, isPlacement := placement[name]
		switch {
		case attached:
			values = 0
		case args[0] == "-env" || name == "genv":
			values = 2
		case slices.Contains(takeValues, args[0]) || slices.Contains(strings.Fields("np c x wdir wd"), name):
			values = 1
		}
		if values >= len(args) {
			return nil, fmt.Errorf("%s needs a value", args[0])
		}
		if !isPlacement {
			own = append(own, ownFlag(name, args[:1+values])...)
		}
		args = args[1+values:]
	}
	return append(own, args...), nil
}

func ownFlag(name string, words []string) []string {
	switch {
	case len(words) == 1:
	case name == "np" || name == "c":
		return []string{"-n", words[1]}
	case name == "wdir" || name == "wd":
		return []string{"--wdir", words[1]}
	case name == "x" && !strings.Contains(words[1], "="): // ranks get the whole environment
		return []string{"--env", words[1] + "=" + os.Getenv(words[1])}
	case name == "x":
		return []string{"--env", words[1]}
	case len(words) == 3:
		return []string{"--" + name, words[1] + "=" + words[2]}
	}
	return words
}

// partFlags are those that each program of a world may have.
func partFlags(flags *pflag.FlagSet, p *repl.Part) {
	flags.IntVarP(&p.Ranks, "ranks", "n", 0,
		"the number of ranks, also -np (default: the file's \"ranks: N\" comment, or 4)")
	flags.StringArrayVar(&p.Env, "env", nil, "give a compiled program's ranks a variable, as `NAME=VALUE`")
	flags.StringArrayVar(&p.AllEnv, "genv", nil, "the same for all programs, as `NAME=VALUE`")
	flags.StringVar(&p.Dir, "wdir", "", "start a compiled program's ranks in a `folder`")
}

// load takes FILE and its arguments, and then any further programs, each after a colon and its own flags.
func (a *app) load(args []string) (*repl.Program, error) {
	a.first.Argv = args
	p, err := repl.LoadPart(a.first, os.Stderr)
	if err != nil {
		return nil, err
	}
	for rest := p.Rest; rest != nil; {
		var part repl.Part
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SetInterspersed(false)
		partFlags(flags, &part)
		rest, err = launcherFlags(rest)
		if err == nil {
			err = flags.Parse(rest)
		}
		if err == nil && flags.Changed("ranks") {
			err = repl.CheckRanks(part.Ranks)
		}
		if err == nil && flags.NArg() == 0 {
			err = errors.New("a FILE is missing after the colon")
		}
		if err != nil {
			return nil, err
		}
		part.Argv = flags.Args()
		rest, err = p.Add(part, os.Stderr)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func standIn() *cobra.Command {
	return &cobra.Command{
		Use: "env", Short: "Print shell lines after which mpicc, mpifort and mpiexec are mpish", Args: cobra.NoArgs,
		Example: `  eval "$(mpish env)"`,
		RunE: func(*cobra.Command, []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			lines, err := compile.Environment(self, os.Stderr)
			if err == nil {
				_, err = fmt.Print(lines)
			}
			return err
		},
	}
}

// sizeList is the value of -n: one number of ranks, or several with commas.
type sizeList struct {
	first *int
	all   *[]int
}

func (sizeList) Type() string   { return "N[,N...]" }
func (sizeList) String() string { return "0" }

func (s sizeList) Set(text string) error {
	*s.all = nil
	for word := range strings.SplitSeq(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil {
			return fmt.Errorf("%q is not a number of ranks", word)
		}
		if err := repl.CheckRanks(n); err != nil {
			return err
		}
		*s.all = append(*s.all, n)
	}
	*s.first = (*s.all)[0]
	return nil
}
