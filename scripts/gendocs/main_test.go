package main

import (
	"os"
	"testing"
)

func TestGeneratedDocsAreCurrent(t *testing.T) {
	for path, want := range files() {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date; run go generate ./...", path)
		}
	}
}
