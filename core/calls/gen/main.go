// Gen writes the Go code that follows from the table of calls: each call's
// dispatch, and the Go API's nonblocking and persistent forms.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls/table"
)

const header = "// Code generated from core/calls/table/calls.txt. DO NOT EDIT.\n\n"

func main() {
	for path, source := range files() {
		if err := os.WriteFile(path, source, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// files returns the generated files, by their paths from core/calls.
func files() map[string][]byte {
	var dispatch, forms bytes.Buffer
	dispatch.WriteString(header +
		"package calls\n\nimport (\n\"github.com/mpish/mpish/core/errs\"\n" +
		"\"github.com/mpish/mpish/core/event\"\n\"github.com/mpish/mpish/core/mpi\"\n)\n\n")
	dispatch.WriteString("func dispatch(name string) func(*mpi.Rank, Args) error {\nswitch name {\n")
	forms.WriteString(header + "package mpi\n\nimport \"github.com/mpish/mpish/core/mem\"\n")
	for _, c := range table.Calls() {
		if c.Runs != c.Name {
			continue
		}
		writeDispatch(&dispatch, c)
		if c.Base != nil {
			writeForm(&forms, c)
		}
	}
	dispatch.WriteString("}\nreturn nil\n}\n")
	out := map[string][]byte{}
	for path, source := range map[string][]byte{"dispatch_gen.go": dispatch.Bytes(),
		"../mpi/forms_gen.go": forms.Bytes()} {
		var err error
		out[path], err = format.Source(source)
		if err != nil {
			log.Fatal(path, ": ", err)
		}
	}
	return out
}

// method returns a call's Go name, and whether it is a method of Win.
func method(c *table.Call) (name string, ofWin bool) {
	name, ofWin = strings.CutPrefix(c.Method, "win.")
	if c.Base != nil {
		name = ""
		for word := range strings.SplitSeq(c.Name[len("MPI_"):], "_") {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return name, ofWin
}

// accessor names the methods of calls.Args that read and write a parameter.
func accessor(p *table.Param) string {
	if p.KindName == "weight" && p.Passed() {
		return "Weights"
	}
	name := map[string]string{"int": "Int", "bool": "Bool", "float64": "Float", "string": "String", "mem.Ptr": "Buffer",
		"any": "Value"}[p.Go]
	if name == "" {
		name = p.Go
	}
	if p.Array {
		name += "List"
	}
	return name
}

func writeDispatch(b *bytes.Buffer, c *table.Call) {
	name, ofWin := method(c)
	receiver := "r"
	var args, results, sets, always []string
	if c.Fixed != "" {
		args = append(args, c.Fixed)
	}
	for i := range c.Params {
		p := &c.Params[i]
		get, set := fmt.Sprintf("a.%s(%d)", accessor(p), i), fmt.Sprintf("a.Set%s(%d, r%d)", accessor(p), i, i)
		if p.IsHandle {
			plural := ""
			if p.Array {
				plural = "s"
			}
			get, set = fmt.Sprintf("handle%s[*mpi.%s](a, %d)", plural, p.Go[1:], i),
				fmt.Sprintf("setHandle%s(a, %d, r%d)", plural, i, i)
		}
		if p.Passed() && ofWin && p.KindName == "win" {
			receiver = fmt.Sprintf("window(r, a, %d)", i)
		} else if p.Passed() {
			args = append(args, get)
		}
		if !p.Returned() {
			continue
		}
		// A failed call still gives null handles, and says which operations it has completed.
		results = append(results, fmt.Sprint("r", i))
		completes := slices.ContainsFunc(c.Params, func(p table.Param) bool {
			return p.KindName == "status" && p.Direction == table.Out
		})
		if p.IsHandle || completes {
			always = append(always, set)
		} else {
			sets = append(sets, set)
		}
	}
	call := fmt.Sprintf("%s.%s(%s)", receiver, name, strings.Join(args, ", "))
	fmt.Fprintf(b, "case %q:\nreturn func(r *mpi.Rank, a Args) error {\n", c.Name)
	if len(results) == 0 {
		fmt.Fprintf(b, "return %s\n}\n", call)
		return
	}
	if len(sets) > 0 {
		always = append(always, "if err == nil {\n"+strings.Join(sets, "\n")+"\n}")
	}
	fmt.Fprintf(b, "%s, err := %s\n%s\nreturn err\n}\n", strings.Join(results, ", "), call, strings.Join(always, "\n"))
}

func writeForm(b *bytes.Buffer, c *table.Call) {
	name, ofWin := method(c)
	base, _ := method(c.Base)
	receiver, declared, rank := "r", "r *Rank", "r"
	if ofWin {
		receiver, declared, rank = "win", "win *Win", "win.s.rank"
	}
	var params, args, results, targets []string
	for i, p := range c.Base.Params {
		switch {
		case p.Passed() && (!ofWin || p.KindName != "win"):
			words := strings.Split(p.Name, "_")
			for j := 1; j < len(words); j++ {
				words[j] = strings.ToUpper(words[j][:1]) + words[j][1:]
			}
			args = append(args, strings.Join(words, ""))
			goType := p.Go
			if p.Array {
				goType = "[]" + goType
			}
			params = append(params, args[len(args)-1]+" "+goType)
		case p.KindName == "status":
			targets = append(targets, "_")
		case p.Returned():
			results, targets = append(results, c.Base.Params[i].Name+" "+p.Go), append(targets, p.Name)
		}
	}
	form := "nonblocking"
	if c.Persistent {
		form = "persistent"
		if c.Collective {
			params = append(params, "_ *Info")
		}
	}
	fmt.Fprintf(b, "\n// %s is %s. %s\nfunc (%s) %s(%s) (%s) {\n", name, c.Name, c.Help, declared, name,
		strings.Join(params, ", "), strings.Join(append(results, "request *Request", "err error"), ", "))
	fmt.Fprintf(b, "request = %s.inForm(%s, %q, func() { %s = %s.%s(%s) })\nreturn\n}\n", rank, form, c.Name,
		strings.Join(append(targets, "err"), ", "), receiver, base, strings.Join(args, ", "))
}
