package sandbox

import (
	"errors"
	"strings"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// Setup lays what the module's setup returns over its own config and world.
// A throw turns the options down, unless it is the kind that a slip in the code causes.
func (g *game) Setup(config *room.Config, options room.Data) (err error) {
	failed := g.run(nil, g.program.longBudget(), func() quickjs.Value {
		chosen := g.js.Hold(g.check(g.js.Call(g.hooks[setup], g.module, g.js.Hold(g.options(options)))))
		if !chosen.IsNullish() {
			err = g.overlay(config, chosen)
		}
		return quickjs.Undefined
	})
	switch {
	case failed != nil && failed.deliberate:
		return errors.New(strings.TrimPrefix(failed.Error(), "Error: "))
	case failed != nil:
		panic(g.failure(failed, setup))
	case err != nil && len(options) == 0:
		panic(g.failure(&failure{message: err.Error()}, setup))
	}
	g.chosen = *config
	return err
}

func (g *game) overlay(config *room.Config, chosen quickjs.Value) (err error) {
	g.only("what setup returns", chosen, "config", "world")
	world := config.World
	if given := g.member(chosen, "world"); !given.IsUndefined() {
		if world, err = g.worldOf(given); err != nil {
			return err
		}
	}
	merged := g.js.Hold(g.js.NewObject())
	for _, from := range []quickjs.Value{g.module, chosen} {
		if keys := g.member(from, "config"); !keys.IsUndefined() {
			for _, m := range g.members("config", keys) {
				g.js.Define(merged, m.Name, m.Value.Dup())
			}
		}
	}
	*config, err = g.configOf(merged, world)
	return err
}
