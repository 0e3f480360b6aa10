package moba_test

import (
	"testing"
	"time"

	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestDeathCostsMoreAsARoundAgesUpToALimit(t *testing.T) {
	for age, seconds := range map[time.Duration]int{0: 7, time.Minute: 10, 280 * second: 20} {
		s, blue, red := duel(t, roomtest.Network{})
		s.Run(age)
		s.setHP(red.ID(), 1)
		send(t, blue, "shoot", east)
		s.Run(moment)
		want(t, "seconds to wait after "+age.String(), (s.truth(red.ID()).Int("respawn")+19)/20, seconds)
	}
}

func TestAMinionTakesTwentyFromATower(t *testing.T) {
	s, blue, _ := duel(t, roomtest.Network{})
	blows := hear[moba.DamageApplied](t, blue, "DamageApplied")
	s.arrange(func(ctx *room.Ctx) {
		for minion := range ctx.Entities.All("minion") {
			if minion.X = 18; minion.Flags == moba.Red {
				ctx.Entities.Remove(minion)
			}
		}
	})
	for _, b := range *blows {
		if b.TargetID == "tower2" {
			want(t, "damage and what is left", [...]float32{b.Damage, b.HP}, [...]float32{20, 1480})
			return
		}
	}
	t.Errorf("no blow on the tower among %+v", *blows)
}
