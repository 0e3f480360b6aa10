package skatepark

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/relay"
)

const (
	knockdownPoints = 300
	// Ticks for which a bot keeps to one plan.
	planTicks = 240
)

// bot rides from place to place, and now and then goes for another skater.
type bot struct {
	*skater
	random *rand.Rand
	goal   vec
	// quarry is the id of whoever it chases, or 0.
	quarry, ticks int
	spare         float64 // seconds that no tick has covered yet
	seen          relay.State
	proxies       []relay.Proxy
}

// NewBot returns the nth bot, counted from 0.
func NewBot(n int) cli.RelayBot {
	p, b := read[park](parkFile), read[build](figureFile)
	_, radii := b.parts()
	game := relay.Game{Name: "skatepark", Map: p.Map, Physics: b.Physics, Layout: relay.Layout{Bodies: len(radii), Anchors: 1}}
	sin, cos := math.Sincos(2.4 * float64(n))
	s, err := newSkater(p, b, game.Layout, vec{X: 4 * sin, Z: 4 * cos})
	step := (&bot{skater: s, random: rand.New(rand.NewPCG(uint64(n), 1))}).step
	if err != nil {
		step = func(*relay.Peer, float64) error { return err }
	}
	return cli.RelayBot{Options: relay.Options{Game: game, Outfit: b.Outfits[n%len(b.Outfits)], Radii: radii}, Step: step}
}

func (b *bot) step(peer *relay.Peer, seconds float64) error {
	for _, e := range peer.Events() {
		if e.Type == relay.Message && string(e.Data) == strconv.Itoa(peer.ID()) {
			b.score += knockdownPoints
		}
	}
	for b.spare += seconds; b.spare >= tick; b.spare -= tick {
		b.plan(peer)
		b.act(b.goal, b.random.IntN(planTicks) == 0)
		b.proxies = peer.Proxies(b.state.Bodies, b.proxies[:0])
		if by := b.collide(b.proxies); by != 0 {
			// Without a host just now, nobody is credited.
			_ = peer.Send(relay.Everyone, []byte(strconv.Itoa(by)))
		}
	}
	if b.ticks == 0 {
		return nil
	}
	return errors.Join(b.err, peer.Publish(b.state))
}

func (b *bot) plan(peer *relay.Peer) {
	if b.ticks%planTicks == 0 || b.quarry == 0 && math.Hypot(b.goal.X-b.position.X, b.goal.Z-b.position.Z) < 4 {
		b.goal, b.quarry = vec{X: b.park.HalfX * (2*b.random.Float64() - 1), Z: b.park.HalfZ * (2*b.random.Float64() - 1)}, 0
		others := slices.DeleteFunc(peer.Players(), func(p relay.Player) bool { return p.ID == peer.ID() })
		if len(others) > 0 && b.random.IntN(4) == 0 {
			b.quarry = others[b.random.IntN(len(others))].ID
		}
	}
	if b.ticks++; b.quarry != 0 && peer.Sample(b.quarry, &b.seen) {
		b.goal = vecOf(b.seen.Root.Position)
	}
}
