package conformance

import (
	"testing"

	"github.com/sametick/sametick/internal/matchtrace"
	"github.com/sametick/sametick/script"
)

func TestAModuleThatMisbehavesGivesTheVectors(t *testing.T) {
	program, err := script.LoadFile("testing/unruly.ts", script.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var vectors []matchtrace.Trace
	for seed := range uint64(2) {
		trace, err := matchtrace.Play(program.New(), seed, 40, "{}")
		if err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, trace.Brief())
	}
	checkVectors(t, "module.json", vectors)
}
