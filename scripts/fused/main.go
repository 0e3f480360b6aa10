// Command fused fails if the named packages hold a multiply that the compiler
// fuses with an add.
//
// Usage: go run ./scripts/fused PACKAGE...
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/sametick/sametick/internal/fused"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: fused PACKAGE...")
		os.Exit(2)
	}
	places, err := fused.Find(context.Background(), "", os.Args[1:]...)
	if err != nil {
		fmt.Fprintln(os.Stderr, "fused:", err)
		os.Exit(1)
	}
	for _, place := range places {
		fmt.Printf("%s: %s\n", place, fused.Advice)
	}
	if len(places) > 0 {
		os.Exit(1)
	}
}
