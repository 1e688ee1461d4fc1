package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/mpish/mpish/core/calls/table"
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	for path, want := range files() {
		if got, _ := os.ReadFile("../" + path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./...", path)
		}
	}
}

func TestEveryCallHasHelpAndOneRow(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range table.Calls() {
		if c.Help == "" || seen[c.Name] {
			t.Errorf("%s has no help, or is there twice", c.Name)
		}
		seen[c.Name] = true
	}
}
