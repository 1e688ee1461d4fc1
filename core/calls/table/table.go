// Package table reads calls.txt, the one description of MPI's calls. The
// script binding, the C header and library, the dispatch code, completion, help
// and the reference page are all made from it.
package table

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/event"
)

//go:embed calls.txt
var text string

//go:embed unsupported.txt
var unsupportedNames string

// Unsupported lists the functions that exist only to fail by name.
var Unsupported = sync.OnceValue(func() []string { return strings.Fields(unsupportedNames) })

// Kind is a kind of parameter.
type Kind struct {
	C, Large   string // its type in C, and in the large-count form if that differs
	Go         string // its type in the Go API
	Sort       event.Sort
	IsHandle   bool
	IsFunction bool
}

func handle(sort event.Sort, c, goType string) *Kind {
	return &Kind{C: c, Go: "*" + goType, Sort: sort, IsHandle: true}
}

// Kinds lists the kinds of parameter by their names in the table.
var Kinds = map[string]*Kind{
	"int":         {C: "int", Go: "int"},
	"flag":        {C: "int", Go: "int"}, // a boolean in an array
	"range":       {C: "int", Go: "int"}, // three numbers for each entry
	"aint":        {C: "MPI_Aint", Go: "int"},
	"weight":      {C: "int", Go: "int"}, // of an edge, in an array that may be MPI_UNWEIGHTED
	"offset":      {C: "MPI_Offset", Go: "int"},
	"large":       {C: "MPI_Count", Go: "int"},
	"count":       {C: "int", Large: "MPI_Count", Go: "int"},
	"disp":        {C: "int", Large: "MPI_Aint", Go: "int"},
	"span":        {C: "MPI_Aint", Large: "MPI_Count", Go: "int"},
	"bool":        {C: "int", Go: "bool"},
	"double":      {C: "double", Go: "float64"},
	"string":      {C: "char *", Go: "string"},
	"in":          {C: "const void *", Go: "mem.Ptr"},
	"buf":         {C: "void *", Go: "mem.Ptr"},
	"value":       {C: "void *", Go: "any"},
	"status":      {C: "MPI_Status", Go: "Status"},
	"length":      {C: "int *"},
	"toolhandle":  {C: "MPI_T_pvar_handle", Go: "int"},
	"toolsession": {C: "MPI_T_pvar_session", Go: "int"},
	"argc":        {C: "int *"},
	"argv":        {C: "char ***"},

	"copyfn":    {C: "MPI_Copy_function *", Go: "CopyFn", IsFunction: true},
	"deletefn":  {C: "MPI_Delete_function *", Go: "DeleteFn", IsFunction: true},
	"handlerfn": {C: "MPI_Handler_function *", Go: "HandlerFn", IsFunction: true},
	"filefn":    {C: "MPI_File_errhandler_function *", Go: "HandlerFn", IsFunction: true},
	"queryfn":   {C: "MPI_Grequest_query_function *", Go: "RequestFn", IsFunction: true},
	"freefn":    {C: "MPI_Grequest_free_function *", Go: "RequestFn", IsFunction: true},
	"cancelfn":  {C: "MPI_Grequest_cancel_function *", Go: "RequestFn", IsFunction: true},
	"userfn":    {C: "MPI_User_function *", Large: "MPI_User_function_c *", Go: "UserFn", IsFunction: true},

	"comm":       handle(event.Comm, "MPI_Comm", "Comm"),
	"type":       handle(event.Type, "MPI_Datatype", "Type"),
	"win":        handle(event.Win, "MPI_Win", "Win"),
	"keyval":     handle(event.Keyval, "int", "Keyval"),
	"group":      handle(event.Group, "MPI_Group", "Group"),
	"op":         handle(event.Op, "MPI_Op", "Op"),
	"info":       handle(event.Info, "MPI_Info", "Info"),
	"errhandler": handle(event.Errhandler, "MPI_Errhandler", "Errhandler"),
	"request":    handle(event.Request, "MPI_Request", "Request"),
	"message":    handle(event.Message, "MPI_Message", "Message"),
	"file":       handle(event.File, "MPI_File", "File"),
	"session":    handle(event.Session, "MPI_Session", "Session"),
}

// Direction says which way a parameter goes. Its values are the marks in the table.
type Direction byte

// The directions.
const (
	In     Direction = 0
	Out    Direction = '>'
	InOut  Direction = '&'
	Result Direction = '=' // C's return value
	COnly  Direction = '-'
)

// Param is a parameter of a call.
type Param struct {
	*Kind
	KindName  string
	Name      string
	Direction Direction
	Array     bool
	Length    string
	If        []string // the parameters that must not be 0, for C to get this one
	CType     string   // of one element, in this form of the call
}

// Passed reports whether a script and the Go API pass the parameter.
func (p *Param) Passed() bool { return p.Direction == In || p.Direction == InOut }

// Returned reports whether they get it back. A handle that is freed or committed is changed in place.
func (p *Param) Returned() bool {
	return p.Direction == Out || p.Direction == Result || p.Direction == InOut && !p.IsHandle
}

// Call is one of MPI's functions.
type Call struct {
	Name, Help, Chapter    string
	Params                 []Param
	Method                 string // with "win." if it is one of Win
	Fixed                  string // a constant first argument
	Pure, ScriptOnly       bool
	Frees, Silent, Anytime bool
	LargeCount             bool // it is the form with MPI_Count
	Collective             bool
	Older                  bool // it is another name of a call, mostly MPI-1's
	// Runs names the call whose dispatch this one uses: itself, unless it is an older name or a large-count form.
	Runs string
	// A nonblocking or persistent form has the blocking call as its Base.
	Base       *Call
	Persistent bool
}

// Calls returns every call, in the order of the table.
var Calls = sync.OnceValue(func() (calls []*Call) {
	chapter := ""
	for line := range strings.Lines(text) {
		if title, ok := strings.CutPrefix(line, "== "); ok {
			chapter = strings.TrimSpace(title)
		} else if strings.HasPrefix(line, "MPI_") {
			calls = append(calls, parseRow(line, chapter)...)
		}
	}
	return calls
})

func parseRow(line, chapter string) []*Call {
	c := &Call{Chapter: chapter}
	c.Name, line, _ = strings.Cut(line, " = ")
	c.Method, line, _ = strings.Cut(line, "(")
	params, line, _ := strings.Cut(line, ")")
	forms, help, _ := strings.Cut(line, "|")
	c.Help, c.Runs = strings.TrimSpace(help), c.Name
	c.Params = make([]Param, 0, strings.Count(params, ",")+1)
	for word := range strings.SplitSeq(params, ", ") {
		if strings.HasPrefix(word, "<") {
			c.Fixed = strings.Trim(word, "<>")
		} else if word != "" {
			c.Params = append(c.Params, parseParam(word))
		}
	}
	c.Pure, c.ScriptOnly = strings.Contains(forms, " pure"), strings.Contains(forms, " script")
	c.Frees, c.Silent = strings.Contains(forms, " frees"), strings.Contains(forms, " silent")
	c.Collective = chapter == "Collectives"
	c.Anytime = c.Silent || strings.Contains(forms, " anytime")
	all := c.withLargeForm()
	for form := range strings.FieldsSeq(forms) {
		switch kind, name, _ := strings.Cut(form, "="); kind {
		case "X":
			old := *c
			old.Older = true
			old.Name, old.Help = name, "Another name of "+c.Name+"."
			all = append(all, &old)
		case "B":
			all = append(all, c.beginForm(name).withLargeForm()...)
		case "I", "P":
			all = append(all, c.requestForm(name, kind == "P").withLargeForm()...)
		}
	}
	return all
}

func parseParam(word string) Param {
	var p Param
	if declaration, raw := strings.CutPrefix(word, "!"); raw {
		name := strings.LastIndexAny(declaration, " *") + 1
		p.Kind, p.KindName, p.Direction = &Kind{C: declaration[:name]}, "raw", COnly
		p.Name, p.CType = declaration[name:], p.C
		return p
	}
	if strings.IndexByte(">&=-", word[0]) >= 0 {
		p.Direction, word = Direction(word[0]), word[1:]
	}
	p.KindName, word, _ = strings.Cut(word, " ")
	conditions := strings.Split(word, "?")
	word, p.If = conditions[0], conditions[1:]
	p.Name, word, p.Array = strings.Cut(word, "[")
	p.Kind, p.Length = Kinds[p.KindName], strings.TrimSuffix(word, "]")
	p.CType = p.C
	return p
}

// requestForm derives the form of a call that returns a request instead of a status.
func (c *Call) requestForm(name string, persistent bool) *Call {
	form := *c
	form.Name, form.Runs, form.Base, form.Persistent = name, name, c, persistent
	form.Params = slices.DeleteFunc(slices.Clone(c.Params), func(p Param) bool { return p.KindName == "status" })
	form.Help = "Starts " + c.Name + ", and returns a request."
	if persistent {
		form.Help = "Sets " + c.Name + " up as a persistent request, for MPI_Start."
	}
	if persistent && c.Collective {
		form.Params = append(form.Params, parseParam("info info"))
	}
	form.Params = append(form.Params, parseParam(">request request"))
	return &form
}

// beginForm derives the first half of a split collective. Its method is the whole's, with Begin.
func (c *Call) beginForm(name string) *Call {
	form := *c
	form.Name, form.Runs, form.Method, form.Params = name, name, c.Method+"Begin", c.Params[:len(c.Params)-1]
	form.Help = "Begins " + c.Name + "."
	return &form
}

func (c *Call) withLargeForm() []*Call {
	if !slices.ContainsFunc(c.Params, func(p Param) bool { return p.Large != "" }) {
		return []*Call{c}
	}
	large := *c
	large.LargeCount = true
	large.Name, large.Help, large.Params = c.Name+"_c", "The large-count form of "+c.Name+".", slices.Clone(c.Params)
	for i, p := range large.Params {
		if p.Large != "" {
			large.Params[i].CType = p.Large
		}
	}
	return []*Call{c, &large}
}

// Defaults gives the values of the trailing arguments that a script may leave out.
var Defaults = map[string]string{"info": "MPI_INFO_NULL", "comm": "MPI_COMM_WORLD", "extra_state": "None"}

// Arguments returns the places of the parameters that a script passes, and how many of them it must.
func (c *Call) Arguments() (places []int, required int) {
	for i := range c.Params {
		p := &c.Params[i]
		if !p.Passed() {
			continue
		}
		places = append(places, i)
		if Defaults[p.Name] == "" || p.Direction != In || strings.HasPrefix(c.Name, "MPI_Info_") ||
			strings.HasSuffix(c.Runs, "_f2c") {
			required = len(places)
		}
	}
	return places, required
}

// Signature writes the call as a script makes it.
func (c *Call) Signature() string {
	var args, results []string
	places, required := c.Arguments()
	for n, i := range places {
		args = append(args, c.Params[i].Name)
		if n >= required {
			args[n] += "=" + Defaults[args[n]]
		}
	}
	for _, p := range c.Params {
		if p.Returned() {
			results = append(results, p.Name)
		}
	}
	signature := c.Name + "(" + strings.Join(args, ", ") + ")"
	if len(results) > 0 {
		signature += " → " + strings.Join(results, ", ")
	}
	return signature
}

// Prototype writes the call's declaration in C, under a name.
func (c *Call) Prototype(name string) string {
	result, params := "int", []string{}
	for _, p := range c.Params {
		if p.Direction == Result {
			result = p.CType
		} else {
			params = append(params, p.declaration())
		}
	}
	if len(params) == 0 {
		params = append(params, "void")
	}
	list := strings.Join(params, ", ")
	if c.Older && c.Chapter == "Datatypes" { // those left the standard before it had const
		list = strings.ReplaceAll(list, "const ", "")
	}
	return result + " " + name + "(" + list + ")"
}

// CName is the parameter's name in C.
func (p *Param) CName() string {
	if p.Name == "assert" {
		return "assertion" // C has a macro of that name
	}
	return p.Name
}

func (p *Param) declaration() string {
	t, name := p.CType, p.CName()
	if p.KindName == "raw" {
		return t + name
	}
	if !strings.HasSuffix(t, "*") {
		t += " "
	}
	switch {
	case p.KindName == "range":
		return "int " + name + "[][3]"
	case p.KindName == "status" && p.Direction == In:
		return "const " + t + "*" + name
	case p.Direction == In && (p.Array || p.KindName == "string"):
		t = "const " + t
	}
	if p.Array || p.Direction != In && !strings.HasSuffix(t, "*") {
		t += "*"
	}
	return t + name
}

// Place returns that of a parameter, or -1.
func (c *Call) Place(name string) int {
	return slices.IndexFunc(c.Params, func(p Param) bool { return p.Name == name })
}
