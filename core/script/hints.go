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
	{
		`^\s*(}\s*)?(if|for|while|else|def)\b.*{\s*$|^\s*(if|while)\s*\(.*\)\s*{`, "blocks have no braces",
		"end the line with a colon, as in `if rank == 0:`, and indent what follows",
	},
	{`^\s*print\s+[\w"']`, "print is a function", "write print(x)"},
	{
		`^\s*(if|elif|while|for)\s[^:]*[\d)\]]\s+(print|MPI_\w+)\([^:]*$`, "a colon is missing",
		"put one after the condition",
	},
	{`^\s*else\s+if\b`, "there is no else if", "write elif"},
	{`^\s*for\s*\(.*;.*;`, "this is C's loop", "write for i in range(n):"},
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
		`(?i)MPI_\w*(send|recv|cast|reduce|gather|scatter|toall|scan|put|get|accumulate)[vw]?\((\s*\w+\s*,)?\s*&\s*\w`,
		"there is no & for addresses", "data lives in a buffer: x = buffer(MPI_INT, [7]); pass x, and read x[0]",
	},
	{
		`[(,]\s*&\s*\w`, "there is no & for addresses",
		"OUT arguments are returned, t = MPI_Type_dup(old); a handle to free or commit is passed as it is",
	},
	{`&&|\|\||!\s*[\w(]`, "these are C's operators", "write and, or, not"},
	{`\w(\+\+|--)\s*([;)]|$)`, "there is no ++ or --", "write i += 1"},
	{`^\s*(//|/\*)`, "this is a C comment", "start it with #"},
	{`^\s*(if|elif|while)\s[^=(]*[^=!<>]=[^=]`, "one = assigns, and does not compare", "write =="},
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

// parserWords puts the parser's messages plainly. The first that matches counts.
var parserWords = []hint{
	{`does not associate`, "comparisons do not chain", "write a < b and b < c"},
	{`want indent`, "the body of this block is not indented", "start each of its lines with four spaces"},
	{`got indent`, "this line is indented, but no block begins before it", "line it up with the one above"},
	{`unindent does not match`, "this line's indentation matches no line above it", "line it up with its block"},
	{`got (newline|end of file), want ':'`, "a colon is missing at the end of the line", ""},
	{`(newline|EOF) in string`, "a string is not closed", "end it with the quote that it starts with"},
	{`got (end of file|outdent), want '?([])}])`, "a bracket is not closed", "add the missing $2"},
	{`got (end of file|newline|outdent)`, "the statement ends before it is complete", ""},
	{`got (else|elif),`, "this $1 follows no if", "line it up with its if, with no empty line between"},
	{`got (identifier|int literal|float literal|string literal), want`, "something is missing between two values",
		"add a comma or an operator"},
	{`unexpected input character (.*)`, "$1 has no meaning here", ""},
	{`unexpected '(.)'`, "this $1 closes no bracket", ""},
	{`got '?(.+?)'?, want`, "$1 cannot stand here", ""},
	{`can't assign to`, "only a variable, an item or a field can be assigned to", "to compare, write =="},
}

func plainly(message string) (problem, fix string) {
	for _, h := range parserWords {
		pattern := regexp.MustCompile(h.pattern)
		if match := pattern.FindStringSubmatchIndex(message); match != nil {
			return string(pattern.ExpandString(nil, h.problem, message, match)),
				string(pattern.ExpandString(nil, h.fix, message, match))
		}
	}
	return message, ""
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
