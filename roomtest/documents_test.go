package roomtest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// bigLedger takes just over 50 KiB.
func bigLedger(t *testing.T) *ledger {
	l := &ledger{First: 1, Last: 1}
	for size := 0; size < 50<<10; {
		for range 50 {
			l.Items = append(l.Items, item{ID: 1000 + len(l.Items), Count: len(l.Items) % 7, Name: "a potion of healing"})
		}
		data, err := room.DataOf(l)
		if size = len(data); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func scrawl(random *rand.Rand, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = byte('a' + random.IntN(26))
	}
	return string(text)
}

func ledgerIn(t *testing.T, data room.Data) (l *ledger) {
	t.Helper()
	if len(data) > 0 {
		if err := data.Decode(&l); err != nil {
			t.Fatal(err)
		}
	}
	if l != nil && len(l.Items) == 0 {
		l.Items = nil
	}
	return l
}

func (p *play) wantDocuments(c *roomtest.Client, shared, private *ledger) {
	p.t.Helper()
	if got := ledgerIn(p.t, c.Shared()); !reflect.DeepEqual(got, shared) {
		p.t.Fatalf("%s has the shared data %.200s; want %.200s", c.ID(), fmt.Sprint(got), fmt.Sprint(shared))
	}
	if got := ledgerIn(p.t, c.Private()); !reflect.DeepEqual(got, private) {
		p.t.Fatalf("%s has the private data %.200s; want %.200s", c.ID(), fmt.Sprint(got), fmt.Sprint(private))
	}
}

func TestSharedAndPrivateDataEndEqualUnderHeavyLoss(t *testing.T) {
	for _, seed := range settings[uint64](1, 2, 3) {
		p, random := start(t, field(), roomtest.Options{Seed: seed, Network: terrible()}), rand.New(rand.NewPCG(seed, 0))
		first, reloads := p.Join("ann"), p.Join("bob")
		p.do(func(*room.Ctx) { p.game.Shared = bigLedger(t) })
		p.step = func(ctx *room.Ctx) {
			shared, at := p.game.Shared, random.IntN(len(p.game.Shared.Items)-1)
			shared.First, shared.Items[at+1].Count = ctx.Tick, random.IntN(1e6)
			if shared.Items = slices.Delete(shared.Items, at, at+1); random.IntN(4) > 0 {
				shared.Items = slices.Insert(shared.Items, random.IntN(at+1), item{ID: ctx.Tick, Name: scrawl(random, 9)})
			}
			if id := ctx.Players[random.IntN(len(ctx.Players))].ID; random.IntN(5) == 0 {
				delete(p.game.Private, id)
			} else {
				p.game.Private[id] = &ledger{Last: ctx.Tick, Note: scrawl(random, random.IntN(40))}
			}
		}
		p.Run(3 * second)
		clients := []*roomtest.Client{first, p.Join("late"), reloads.Reload(), p.spectate()}
		for _, c := range clients {
			if len(c.Shared()) < 40<<10 {
				t.Fatalf("%s began with %d bytes of the shared data", c.ID(), len(c.Shared()))
			}
		}
		first.Disconnect(2 * second)
		p.Run(4 * second)
		p.step = nil
		p.Run(8 * second)
		for _, c := range clients {
			p.wantDocuments(c, p.game.Shared, p.game.Private[c.ID()])
		}
	}
}

func TestASmallChangeToFiftyKibibytesCostsTensOfBytes(t *testing.T) {
	for _, private := range []bool{false, true} {
		p, l := start(t, field(), roomtest.Options{}), bigLedger(t)
		c := p.joinOver(client.WebSocket)
		p.do(func(*room.Ctx) {
			if private {
				p.game.Private[c.ID()] = l
			} else {
				p.game.Shared = l
			}
		})
		p.Run(4 * second)
		cost := func(change func()) int64 {
			p.do(func(*room.Ctx) {})
			before := c.Telemetry().BytesDown
			for tick := range 5 {
				p.do(func(*room.Ctx) {
					if tick == 0 {
						change()
					}
				})
			}
			return c.Telemetry().BytesDown - before
		}
		idle := cost(func() {})
		for _, test := range []struct {
			name   string
			most   int64 // bytes
			change func()
		}{
			{"one number", 30, func() { l.Items[700].Count++ }},
			{"two numbers far apart", 30, func() { l.First, l.Last = 2, 2 }},
			{"a number that widens", 30, func() { l.Items[300].Count = 1 << 40 }},
			{"a number that narrows", 30, func() { l.Items[300].Count = 0 }},
			{"an item added at the front", 60, func() { l.Items = slices.Insert(l.Items, 0, item{ID: 7, Name: "a rope"}) }},
			{"items removed at the front", 60, func() { l.Items = l.Items[2:] }},
			{"one item off the front and one on the end", 99, func() { l.Items = append(l.Items[1:], item{ID: 8, Name: "a rope"}) }},
		} {
			got := cost(test.change) - idle
			if t.Logf("%s: %d bytes", test.name, got); got <= 0 || got > test.most {
				t.Errorf("%s must cost at most %d", test.name, test.most)
			}
			p.wantDocuments(c, p.game.Shared, p.game.Private[c.ID()])
		}
	}
}

func TestDataRewrittenEveryTickCostsNoSeatAndStarvesNothing(t *testing.T) {
	p, random := start(t, field(), roomtest.Options{Seed: 1, Network: rough(100 * ms)}), rand.New(rand.NewPCG(1, 0))
	c, text := p.Join("ann"), scrawl(random, 1<<20)
	heard, emitted := hearCounts(c), p.countEvents()
	count := p.step
	p.do(spawnCrates(1))
	p.step = func(ctx *room.Ctx) {
		count(ctx)
		p.game.Shared = &ledger{First: ctx.Tick, Note: text[ctx.Tick%16<<16:][:60_000]}
		p.game.Private[c.ID()] = &ledger{First: ctx.Tick, Note: scrawl(random, 5000)}
		crate := ctx.Entities.Get("crate 0")
		crate.HP, crate.Data = float32(ctx.Tick), fmt.Sprintf("%1000d", ctx.Tick)
	}
	p.Run(15 * second)
	const recent = 5 * 30 // ticks
	if shared, private, now := ledgerIn(t, c.Shared()), ledgerIn(t, c.Private()), p.Room().Tick(); private == nil || now-shared.First > recent || now-private.First > recent || p.stalest(c) > recent {
		t.Fatalf("at tick %d the shared data is of %d, the crate is %d old, and the private data is %.20s", now, shared.First, p.stalest(c), fmt.Sprint(private))
	}
	p.step = nil
	if p.Run(8 * second); len(p.left) > 0 {
		t.Fatalf("the session has %v", c.Err())
	}
	wantCounts(t, "events", *heard, *emitted)
	p.wantDocuments(c, p.game.Shared, p.game.Private[c.ID()])
}

func TestTheFinalDataArrivesBeforeTheEndOfASeat(t *testing.T) {
	for code, end := range map[string]func(*room.Ctx){
		"revoked": func(ctx *room.Ctx) { ctx.Kick(ctx.Players[0]) },
		"closing": (*room.Ctx).Close,
	} {
		t.Run(code, func(t *testing.T) {
			p := start(t, field(), roomtest.Options{Seed: 2, Network: rough(100 * ms)})
			c, shared, private := p.Join("ann"), &ledger{Note: "blue has won"}, &ledger{Note: "you earned 30 gold"}
			// The lane is behind, so a change would otherwise wait.
			p.do(func(*room.Ctx) { p.game.Shared, p.game.Private[c.ID()] = bigLedger(t), &ledger{} })
			p.do(func(ctx *room.Ctx) {
				p.game.Shared, p.game.Private[c.ID()] = shared, private
				end(ctx)
			})
			p.RunUntil(9*second, func() bool { return c.Status() == client.Closed })
			if c.Frame(); codeOf(c) != code {
				t.Fatalf("the session has %v", c.Err())
			}
			p.wantDocuments(c, shared, private)
		})
	}
}

func TestEachChangeOfTheDataIsHeardOnce(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	p.do(func(*room.Ctx) { p.game.Shared = &ledger{Note: "lobby"} })
	c := p.Join("ann")
	var heard []string
	for name, current := range map[string]func() room.Data{"$shared": c.Shared, "$private": c.Private} {
		c.On(name, func(e client.Event) {
			if !bytes.Equal(e.Data, current()) {
				t.Errorf("%s came with other data than the session has", name)
			}
			heard = append(heard, fmt.Sprint(name, ledgerIn(t, e.Data)))
		})
	}
	for _, change := range []func(){
		func() { p.game.Shared = &ledger{Note: "lobby"} },
		func() { p.game.Private[c.ID()] = &ledger{First: 5} },
		func() { p.game.Shared.Note = "play" },
		func() { delete(p.game.Private, c.ID()) },
	} {
		p.do(func(*room.Ctx) { change() })
		p.Run(300 * ms)
	}
	if got, want := strings.Join(heard, " "), "$shared&{0 [] lobby 0} $private&{5 []  0} $shared&{0 [] play 0} $private<nil>"; got != want {
		t.Fatalf("heard %s; want %s", got, want)
	}
}
