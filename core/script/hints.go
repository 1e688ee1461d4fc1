package script

import (
	"regexp"
	"strings"
	"sync"
)

// This file tells people who write Python or C what to write instead.

type hint struct{ pattern, problem, fix string }

var foreignSyntax = []hint{
	{`[“”‘’]`, "curly quotes are not quotes in a script", `write straight ones: "text"`},
	{"\u00a0", "this line has a no-break space", "retype its spaces"},
	{`(^|\W)[fF]r?["']`, "there are no f-strings", `write "x is %d" % x, or "x is {}".format(x)`},
	{
		`^\s*(try|except|finally)\b`, "there is no try",
		"write code, result = catch(fn, args...), on an object with MPI_ERRORS_RETURN",
	},
	{`^\s*raise\b`, "there is no raise", "write throw(error_class) in a callback, or fail(message)"},
	{
		`^\s*(import|from)\s`, "there is no import",
		`MPI is built in; for a file of your own write load("file.mpish", "name")`,
	},
	{
		`^\s*(global|nonlocal)\s`, "a function cannot assign to a variable outside it",
		"keep the value in a list or dict: count[0] += 1",
	},
	{`^\s*assert\b`, "there is no assert", "write check(condition, message)"},
	{`^\s*class\s`, "there are no classes", "use a dict, or cstruct(...) for C's memory"},
	{`^\s*with\s`, "there is no with", "call the opening and the closing function yourself"},
	{`^\s*del\s`, "there is no del", "write d.pop(key) or items.pop(i)"},
	{`[\w)\]]\s*\*\*\s*[\w(-]`, "there is no ** operator", "write pow(x, y)"},
	{`^\s*[\w\[\].]+\s*=\s*[\w\[\].]+\s*=[^=]`, "assignments do not chain", "write a, b = 0, 0"},
	{`\sis\s`, "there is no is operator", "write == or !="},
	{`^\s*#\s*include|\bMPI::`, "this is C, not a script", "save it as a .c file and run that"},
	{
		`^\s*(const\s+)?(MPI_[A-Z][a-z]+|int|double|float|char|long)\s+\*?\w+\s*[\[;,=]`, "variables are not declared",
		"just assign: t = MPI_Type_vector(...), x = buffer(MPI_INT, 4)",
	},
	{
		`[(,]\s*&\s*\w`, "there is no & for addresses",
		"OUT arguments are returned, t = MPI_Type_dup(old); a handle to free or commit is passed as it is",
	},
	{`&&|\|\||!\s*[\w(]`, "these are C's operators", "write and, or, not"},
	{`\w(\+\+|--)\s*([;)]|$)`, "there is no ++ or --", "write i += 1"},
	{`^\s*(//|/\*)`, "this is a C comment", "start it with #"},
	{`\w\s*(<|<=|==|>|>=)\s*\w+\s*(<|<=|==|>|>=)\s*\w`, "comparisons do not chain", "write a < b and b < c"},
	{
		`\(\s*[^\[\]()]*(\([^()]*\)[^\[\]()]*)*\sfor\s+\w+.*\sin\s`, "there are no generator expressions",
		"put it in brackets: sum([x for x in xs])",
	},
}

var patterns = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, h := range foreignSyntax {
		all = append(all, regexp.MustCompile(h.pattern))
	}
	return all
})

// foreign recognises another language's habit in a line that does not parse.
func foreign(line string) (problem, fix string) {
	if !strings.HasPrefix(strings.TrimSpace(line), "#") {
		stringOrComment := regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*`)
		line = stringOrComment.ReplaceAllStringFunc(line, func(s string) string {
			return strings.Repeat(s[:1], 2)
		})
	}
	for i, pattern := range patterns() {
		if pattern.MatchString(line) {
			return foreignSyntax[i].problem, foreignSyntax[i].fix
		}
	}
	return "", ""
}

// absent lists names that people expect, with what to write.
var absent = map[string]string{
	"NULL": "write None", "true": "write True", "false": "write False", "printf": `write print("x is %d" % x)`,
	"MPI":                 "calls have their C names, such as MPI_Comm_rank(MPI_COMM_WORLD)",
	"MPI_STATUS_IGNORE":   "leave it out: the status is returned",
	"MPI_STATUSES_IGNORE": "leave it out: the statuses are returned",
	"isinstance":          `write type(x) == "int"`,
}

// explain rewords an error of the interpreter, and adds advice where there is any.
func explain(message string) (text, fix string) {
	if name, ok := strings.CutPrefix(message, "local variable "); ok {
		name, _, _ = strings.Cut(name, " ")
		if global, kept := strings.CutPrefix(name, keptPrefix); kept {
			return global + " is not defined", ""
		}
		return message, "assigning to " + name + " in a function makes it local; " +
			"to change a global, keep it in a list: " + name + "[0] += 1"
	}
	if strings.Contains(message, "format spec features") {
		return "format() takes no widths or precisions", `write "%6.2f" % x`
	}
	return message, ""
}
