package main

import (
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
)

// sparring is the MOBA with each tick's wounds and stuns undone, so that only a hero's own input moves it.
type sparring struct{ moba.Game }

func (s *sparring) Step(ctx *room.Ctx) {
	s.Game.Step(ctx)
	for _, p := range ctx.Players {
		const unkillable = 1000
		hero := ctx.Entities.BodyOf(p)
		hero.HP, p.Frozen = unkillable, s.Shared.Phase != moba.Playing
		hero.SetInt("stun", 0)
	}
}
