package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"github.com/mpish/mpish/core/native"
	"github.com/mpish/mpish/core/native/compile"
)

func (a *app) recorder() *cobra.Command {
	var r native.Recording
	var limit string
	c := &cobra.Command{
		Use: "record -o DIR PROGRAM [ARG...]", Short: "Record a program's run on its own MPI, under any launcher",
		Long: "Record a program's run on its own MPI, under any launcher. MPISH_MPICC names that MPI's compiler.\n" +
			"Without arguments it only builds the recorder, for nodes that have no compiler.",
		Example: "  mpiexec -n 512 mpish record -o run.rec ./app\n  mpish run run.rec",
	}
	c.Flags().SetInterspersed(false)
	c.Flags().StringVarP(&r.Dir, "output", "o", "", "the `folder` of the recording")
	c.Flags().BoolVar(&r.Force, "force", false, "replace a recording that is there")
	c.Flags().StringVar(&limit, "limit", "1G", "the `size` at which a rank's recording ends")
	c.RunE = func(_ *cobra.Command, args []string) error {
		bytes, err := units.RAMInBytes(limit)
		switch {
		case err != nil || bytes <= 0 || bytes >= 1<<40:
			return fmt.Errorf("--limit is %s; expected a size below 1T, such as 200M", limit)
		case len(args) == 0 && r.Dir == "":
			library, err := compile.Recorder(os.Stderr)
			if err == nil {
				fmt.Println("the recorder is ready:", library)
			}
			return err
		case len(args) == 0 || r.Dir == "":
			return errors.New("a folder and a program are needed: mpish " + c.Use)
		}
		r.Limit = int(bytes)
		a.status, err = r.Run(args)
		return err
	}
	return c
}
