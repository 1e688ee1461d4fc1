package compile

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
)

// explainBindings adds advice to the failure of a source that uses the MPI:: classes.
func explainBindings(err error, files ...string) error {
	if err == nil {
		return nil
	}
	var advice []string
	class := regexp.MustCompile(`MPI::(\w+)(?:(?:\.|::)(\w+))?`)
	for _, file := range files {
		if !IsSource(file) {
			continue
		}
		source, _ := os.ReadFile(file) // the compiler has complained if it cannot be read
		for _, m := range class.FindAllStringSubmatch(string(source), 8) {
			line := fmt.Sprintf("\n  for %s write %s", m[0], cName(m[1], m[2]))
			if !slices.Contains(advice, line) {
				advice = append(advice, line)
			}
		}
	}
	if advice == nil {
		return err
	}
	return fmt.Errorf("%w; the MPI:: classes were removed in MPI 3, so use the C interface:%s",
		err, strings.Join(advice, ""))
}

// cName finds the C name for MPI::first or MPI::first.method.
func cName(first, method string) string {
	for _, name := range []string{method, strings.TrimPrefix(method, "Get_"), strings.TrimPrefix(method, "Create_")} {
		for _, prefix := range []string{first + "_", "Comm_", "Type_", "Win_", ""} {
			for _, c := range calls.All() {
				if method != "" && strings.EqualFold(c.Name, "MPI_"+prefix+name) {
					return c.Name
				}
			}
		}
	}
	return "MPI_" + strings.NewReplacer("Intracomm", "Comm", "Intercomm", "Comm").Replace(first)
}
