package moba_test

import (
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func sees(viewer, other *roomtest.Client) bool { return find(viewer.Entities(), other.ID()) != nil }

func count(viewer *roomtest.Client, kind string) (n int) {
	for _, e := range viewer.Entities() {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func TestATeamSeesWhatAnyOfItsLivingUnitsSees(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	friend := s.Join("friend")
	spectator, err := s.Connect(client.Options{Spectate: true})
	if err != nil {
		t.Fatal(err)
	}
	s.place(red, 8.1, 11)
	want(t, "seen from 11.1 away", [...]bool{sees(blue, red), sees(friend, red), sees(spectator, red)}, [3]bool{})
	want(t, "a friend is seen from anywhere", sees(blue, friend), true)
	want(t, "towers in sight", count(spectator, "tower"), 2)
	s.place(red, 7.9, 11)
	want(t, "seen from 10.9 away", [...]bool{sees(blue, red), sees(friend, red), sees(spectator, red)}, [...]bool{true, true, true})
	want(t, "the friend at home is seen", sees(red, friend) || sees(spectator, friend), false)
	s.arrange(func(ctx *room.Ctx) { ctx.Entities.Get(blue.ID()).HP = 1 })
	s.place(red, 2, 11)
	send(t, red, "shoot", moba.Aim{DirX: -1})
	s.Run(3 * moment)
	want(t, "seen by the dead", sees(friend, red), false)
}

func TestEventsDoNotNameAShooterInTheFog(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	s.place(red, 30, 0)
	s.place(blue, 0, 11)
	// 7 is within a shot's range, and beyond a minion's sight.
	s.game.AfterStep = func(ctx *room.Ctx) {
		for minion := range ctx.Entities.All("minion") {
			if minion.Flags == moba.Blue || minion.Y < 1 {
				ctx.Entities.Remove(minion)
			} else {
				minion.X, minion.Y = 7, 11
			}
		}
	}
	s.Run(2 * moment)
	ours, theirs := hear[moba.Hit](t, blue, "Hit"), hear[moba.Hit](t, red, "Hit")
	ourShots, theirShots := hear[moba.Shot](t, blue, "Shot"), hear[moba.Shot](t, red, "Shot")
	damage, deaths := hear[moba.DamageApplied](t, red, "DamageApplied"), hear[moba.Death](t, red, "Death")
	for range 4 {
		send(t, blue, "shoot", east)
		s.Run(2 * moment)
	}
	if len(*ours) != 4 || len(*theirs) != 4 || len(*ourShots) != 4 {
		t.Fatalf("heard %v, %v and %v; want four of each", *ours, *theirs, *ourShots)
	}
	unnamed := moba.Blow{TargetID: (*ours)[0].TargetID}
	want(t, "the attacker, to their own team", (*ours)[0].AttackerID, blue.ID())
	want(t, "the blow, to the other", [...]moba.Blow{(*theirs)[0].Blow, (*damage)[0].Blow}, [...]moba.Blow{unnamed, unnamed})
	wantHeard(t, deaths, moba.Death{Blow: unnamed, Kind: "minion"})
	wantHeard(t, theirShots)
}

func TestABoltIntoTheFogTellsItsCasterNothingAndGivesThemAway(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	s.place(red, 10, 11)
	ours, theirs := hear[moba.Hit](t, blue, "Hit"), hear[moba.Hit](t, red, "Hit")
	want(t, "the caster is seen before", sees(red, blue), false)
	send(t, blue, "cast", east)
	s.Run(second)
	wantHeard(t, theirs, moba.Hit{Blow: blow(blue, red), Weapon: moba.Cast})
	wantHeard(t, ours)
	want(t, "who sees whom", [...]bool{sees(red, blue), sees(blue, red)}, [...]bool{true, false})
	s.Run(5 * moment)
	want(t, "the caster is seen after", sees(red, blue), false)
}

func TestABoltThatStaysInTheFogIsNotSeen(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	s.place(red, 10, 11)
	send(t, blue, "cast", moba.Aim{DirX: -1})
	s.Run(2 * moment)
	want(t, "bolts in sight", [...]int{count(blue, "bolt"), count(red, "bolt")}, [...]int{1, 0})
	want(t, "the caster is seen", sees(red, blue), false)
}
