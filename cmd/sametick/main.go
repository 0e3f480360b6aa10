// Sametick serves, loads and steps the built-in example games. docs/commands.md
// lists its commands.
package main

import (
	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/examples"
)

func main() {
	cli.Main(cli.Options{Name: "sametick", Games: examples.Games()})
}
