// Sametick makes, serves and checks games: modules, projects and the built-in
// examples. docs/commands.md lists its commands.
package main

import (
	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/examples"
	"github.com/sametick/sametick/lobby/redis"
)

func main() {
	cli.Main(cli.Options{Name: "sametick", Games: examples.Games(), Modules: modules.Loader(), Template: "bolts", OpenRedis: redis.Open})
}
