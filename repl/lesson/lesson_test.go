package lesson

import (
	"strings"
	"testing"
)

func TestEveryBuiltInLessonAsksForAPredictionAndAFix(t *testing.T) {
	all, err := Builtin()
	if err != nil || len(all) < 12 {
		t.Fatal(len(all), err)
	}
	for _, l := range all {
		if text := l.String(); !strings.Contains(text, "Predict") || !strings.Contains(text, "<!-- hint:") {
			t.Error(l.Name)
		}
	}
}

// FuzzParse wants --update to be safe: what is written reads back as itself.
func FuzzParse(f *testing.F) {
	f.Add("# T\n\n```mpish ranks=2\nmpish> if 1:\n  ...>   2\nout\n```\nend")
	f.Add("<!-- check: x -->\n<!-- hint: h -->\n```mpish exercise\nmpish> x = 1\n```\n")
	f.Add("````markdown\n```mpish\n```\n````\n~~~mpish\nmpish> 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("l", text)
		if err != nil {
			return
		}
		for _, p := range l.parts {
			p.render(40)
		}
		again, err := Parse("l", l.String())
		if err != nil || again.String() != l.String() {
			t.Errorf("%q is written as %q: %v", text, l.String(), err)
		}
	})
}
