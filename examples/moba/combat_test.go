package moba_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestAShotHurtsKillsAndPaysAndTheDeadComeBack(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	hits, damage := hear[moba.Hit](t, red, "Hit"), hear[moba.DamageApplied](t, red, "DamageApplied")
	deaths, rejected := hear[moba.Death](t, blue, "Death"), hear[moba.ShootRejected](t, red, "ShootRejected")
	s.setHP(red.ID(), 20)
	for range 2 {
		send(t, blue, "shoot", east)
		s.Run(2 * moment)
	}
	b := blow(blue, red)
	wantHeard(t, hits, moba.Hit{Blow: b, Weapon: moba.Shoot}, moba.Hit{Blow: b, Weapon: moba.Shoot})
	wantHeard(t, damage, moba.DamageApplied{Blow: b, Damage: 12, HP: 8}, moba.DamageApplied{Blow: b, Damage: 8})
	wantHeard(t, deaths, moba.Death{Blow: b, Kind: "hero"})
	board := decode[moba.Board](t, red.Shared())
	want(t, "score", board.Score, moba.Score{Blue: 1})
	want(t, "records", [...]moba.Record{*board.Records[blue.ID()], *board.Records[red.ID()]}, [...]moba.Record{{Kills: 1}, {Deaths: 1}})
	want(t, "bounty", decode[moba.Purse](t, blue.Private()).Gold-decode[moba.Purse](t, red.Private()).Gold, 80)

	red.Input.MoveY = -1
	send(t, red, "shoot", moba.Aim{DirX: -1})
	send(t, blue, "shoot", east)
	s.Run(6 * second)
	wantHeard(t, rejected, moba.ShootRejected{Weapon: moba.Shoot, Reason: moba.Dead})
	want(t, "the grave", [...]float32{red.Me().Y, red.Me().HP}, [...]float32{11, 0})
	want(t, "deaths", s.game.Shared.Records[red.ID()].Deaths, 1)
	s.Run(second)
	want(t, "the next life", [...]float32{red.Me().X, red.Me().HP}, [...]float32{30, 140})
}

func TestAShotPassesFriendsAndWithATargetEveryoneElse(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	friend, far := s.Join("friend"), s.Join("far")
	s.place(friend, -1, 11)
	s.place(far, 4, 11)
	hits := hear[moba.Hit](t, blue, "Hit")
	for _, aim := range []moba.Aim{east, {DirX: 1, TargetID: far.ID()}, {DirX: -1, TargetID: far.ID()}} {
		send(t, blue, "shoot", aim)
		s.Run(2 * moment)
	}
	*hits = slices.DeleteFunc(*hits, func(h moba.Hit) bool { return h.Weapon == moba.Minion })
	wantHeard(t, hits, moba.Hit{Blow: blow(blue, red), Weapon: moba.Shoot}, moba.Hit{Blow: blow(blue, far), Weapon: moba.Shoot})
}

func TestABadShotIsRejectedToTheShooterAlone(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	friend, hidden := s.Join("friend"), s.Join("hidden")
	rejected, overheard := hear[moba.ShootRejected](t, blue, "ShootRejected"), hear[moba.ShootRejected](t, friend, "ShootRejected")
	for why, all := range map[moba.Refusal][]any{
		moba.Malformed: {
			nil, "east", []int{1, 0}, options{"dirX": "1"}, options{"dirX": 1, "damage": 999}, options{"dirX": 1, "targetId": 7},
			moba.Aim{}, moba.Aim{DirX: math.MaxFloat64}, moba.Aim{DirX: math.SmallestNonzeroFloat64},
		},
		moba.NoTarget: {
			moba.Aim{DirX: 1, TargetID: "nobody"}, moba.Aim{DirX: 1, TargetID: hidden.ID()}, moba.Aim{DirX: 1, TargetID: "tower2"},
			moba.Aim{DirX: 1, TargetID: friend.ID()}, moba.Aim{DirX: 1, TargetID: blue.ID()},
		},
	} {
		for _, data := range all {
			*rejected = nil
			send(t, blue, "shoot", data)
			s.Run(moment)
			wantHeard(t, rejected, moba.ShootRejected{Weapon: moba.Shoot, Reason: why})
		}
	}
	wantHeard(t, overheard)
	want(t, "hit points", s.truth(red.ID()).HP, 140)
}

func TestHammeringTheTriggerGainsOnlyTheGrace(t *testing.T) {
	s, blue, _ := duel(t, roomtest.Network{})
	shots, rejected := hear[moba.Shot](t, blue, "Shot"), hear[moba.ShootRejected](t, blue, "ShootRejected")
	for range 100 {
		send(t, blue, "shoot", moba.Aim{DirY: 1})
		s.Run(100 * ms)
	}
	s.Run(moment)
	want(t, "shots in ten seconds", len(*shots), 21)
	want(t, "rejections", len(*rejected), 79)
	want(t, "reason", (*rejected)[0].Reason, moba.Cooling)
}

func TestABoltStunsWhoeverStandsInItsWay(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	rejected := hear[moba.ShootRejected](t, red, "ShootRejected")
	send(t, blue, "cast", east)
	s.Run(2 * moment)
	want(t, "hit points", red.Me().HP, 115)
	red.Input.MoveX = 1
	send(t, red, "cast", east)
	s.Run(3 * moment)
	want(t, "x while stunned", s.truth(red.ID()).X, 2)
	wantHeard(t, rejected, moba.ShootRejected{Weapon: moba.Cast, Reason: moba.Stunned})
	if s.Run(second); s.truth(red.ID()).X < 5 {
		t.Error("the stun has not worn off")
	}
}

func TestABoltCanBeDodgedOnceItIsSeen(t *testing.T) {
	for _, dodge := range []float32{0, -1} {
		s, blue, red := duel(t, roomtest.Network{Latency: 40 * ms})
		s.place(blue, -8, 11)
		send(t, blue, "cast", east)
		s.RunUntil(second, func() bool { return count(red, "bolt") == 1 })
		red.Input.MoveY = dodge
		s.Run(3 * moment)
		want(t, "hit", s.truth(red.ID()).HP < 140, dodge == 0)
	}
}

func TestAStunCostsOneCorrectionAtEachEnd(t *testing.T) {
	for seed := range 10 {
		s, blue, red := duel(t, rough(250*ms))
		s.Run(second + time.Duration(seed)*70*ms)
		stunned := func() bool { return s.truth(red.ID()).Int("stun") > 0 }
		wrong := func() int { return red.Telemetry().Corrections }
		before := wrong()
		red.Input.MoveX = -0.3
		send(t, blue, "cast", east)
		s.RunUntil(2*second, stunned)
		red.Input.Buttons = moba.Dash
		s.RunUntil(2*second, func() bool { return !stunned() })
		during := wrong()
		s.Run(2 * second)
		want(t, "corrections as it starts", during-before, 1)
		want(t, "corrections as it ends", wrong()-during, 1)
	}
}

func TestGoldBuysDamageHealthAndHealing(t *testing.T) {
	s, blue, red := duel(t, roomtest.Network{})
	rejected := hear[moba.CommandRejected](t, blue, "CommandRejected")
	send(t, blue, "buy", moba.Order{Item: "blade"})
	send(t, blue, "buy", moba.Order{Item: "crown"})
	send(t, blue, "buy", 3)
	send(t, blue, "surrender", nil)
	s.setHP(blue.ID(), 10)
	malformed := moba.CommandRejected{Reason: moba.Malformed}
	wantHeard(t, rejected, moba.CommandRejected{Reason: moba.TooDear}, malformed, malformed, malformed)

	s.game.Private[blue.ID()].Gold += 240
	for _, item := range []string{"blade", "plate", "potion"} {
		send(t, blue, "buy", moba.Order{Item: item})
	}
	send(t, blue, "shoot", east)
	s.Run(2 * moment)
	purse := decode[moba.Purse](t, blue.Private())
	want(t, "gold", purse.Gold, decode[moba.Purse](t, red.Private()).Gold)
	want(t, "the next blade", purse.Prices["blade"], 150)
	want(t, "health", [...]float32{blue.Me().HP, blue.Me().Float("maxHp")}, [...]float32{110, 170})
	want(t, "the target's health", red.Me().HP, 124)
}

func TestATowerShootsHeroesOnlyWhenNoMinionIsInRange(t *testing.T) {
	s, blue, _ := duel(t, roomtest.Network{})
	s.place(blue, 18, 7)
	want(t, "hit points alone", s.truth(blue.ID()).HP, 120)
	s.arrange(func(ctx *room.Ctx) {
		for minion := range ctx.Entities.All("minion") {
			if minion.X = 13.5; minion.Flags == moba.Red {
				ctx.Entities.Remove(minion)
			}
		}
	})
	s.Run(3 * second)
	want(t, "hit points behind minions", s.truth(blue.ID()).HP, 120)
	if s.truth("tower2").HP == 1500 {
		t.Error("the minions left the tower alone")
	}
}
