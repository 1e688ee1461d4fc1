package viz

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var anyText = rapid.StringOf(rapid.RuneFrom([]rune("ab  日本é-<&\t")))

func TestLinesFitTheirColumns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := Line{Plain.Of(anyText.Draw(t, "first")), Bad.Of(anyText.Draw(t, "second"))}
		columns := rapid.IntRange(8, 40).Draw(t, "columns")
		wrapped := line.Wrap(columns, 2)
		if line.Cut(columns).Width() > columns || line.Fit(columns).Width() != columns || wrapped.Width() > columns {
			t.Fatalf("it is cut to %v, fitted to %v and wrapped to\n%s", line.Cut(columns), line.Fit(columns), wrapped)
		}
		letters := func(p Picture) string { return strings.Join(strings.Fields(p.String()), "") }
		if letters(wrapped) != letters(Picture{line}) {
			t.Fatalf("wrapping gives\n%s", wrapped)
		}
	})
}

func TestAUsersTextStaysText(t *testing.T) {
	p := Text(Plain, "\x1b[2J<script>&\x07")
	if strings.ContainsAny(p.String(), "\x1b\x07") || strings.Contains(p.ANSI(), "\x1b[2J") {
		t.Errorf("a terminal gets %q", p.ANSI())
	}
	if strings.Contains(p.HTML(), "<script") {
		t.Errorf("a page gets %s", p.HTML())
	}
	var figure struct {
		Text []string `xml:"text"`
	}
	err := xml.Unmarshal([]byte(p.SVG()), &figure)
	if err != nil || !strings.Contains(strings.Join(figure.Text, ""), "<script>&") {
		t.Errorf("a figure has %q (%v)", figure.Text, err)
	}
}

func TestEqualRanksAreDrawnOnce(t *testing.T) {
	parity := func(rank int) Picture { return Text(Plain, fmt.Sprint("is ", rank%2)) }
	if got, want := PerRank([]int{0, 1, 2}, parity).String(), "ranks 0,2\nis 0\n\nrank 1\nis 1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := PerRank([]int{0, 2}, parity).String(); got != "is 0\n" {
		t.Errorf("got %q", got)
	}
}

func TestATableLinesUpWideCharacters(t *testing.T) {
	rows := [][]Span{{Plain.Of("日本"), Plain.Of("x")}, {Plain.Of("a"), Plain.Of("y")}}
	if got, want := Table(80, rows).String(), "日本  x\na     y\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
