// Ages measures how old the newest state is in each frame of a client. It has the
// commands of sametick, for an arena that writes the time into every tick, and
// "watch URL TRANSPORT DURATION", which must run on the same machine's clock.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/internal/workload"
	"github.com/sametick/sametick/room"
)

const (
	players = 20
	// frameRate is no multiple of the tick's, so that frames fall at every phase of it.
	frameRate = 61
	// settling is left out of the figures, since it holds the joins' backlog.
	settling = 2 * time.Second
	clockID  = "clock"
	// A stamp counts in these, and wraps well below the limit on an entity's numbers.
	stampUnit  = 100 * time.Microsecond
	stampRange = 1 << 24
)

func stamp() uint32 { return uint32(time.Now().UnixNano() / int64(stampUnit) % stampRange) }

// stamped keeps the time of its last step in an entity's Flags, which clients apply on arrival.
type stamped struct{ arena.Arena }

func (s *stamped) Step(ctx *room.Ctx) {
	s.Arena.Step(ctx)
	if ctx.Entities.Get(clockID) == nil {
		ctx.Entities.Spawn(clockID, room.Fields{Kind: clockID})
	}
	ctx.Entities.Get(clockID).Flags = stamp()
}

func main() {
	if args := os.Args[1:]; len(args) == 4 && args[0] == "watch" {
		duration, err := time.ParseDuration(args[3])
		if err == nil {
			err = watch(client.Options{URLs: args[1:2], Transport: client.Transport(args[2]), Dialer: webtransport.Dialer()}, duration)
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	cli.Main(cli.Options{Games: []cli.Game{{Name: "stamped", New: func() room.Game { return &stamped{*arena.New().(*arena.Arena)} }}}})
}

type player struct {
	*client.Session
	bot client.Bot
}

// watch plays the standard workload, and prints the ages of all its players' frames.
func watch(options client.Options, duration time.Duration) error {
	crowd, err := join(options)
	if err != nil {
		return err
	}
	var ages []float64 // ms
	frames, began := time.Tick(time.Second/frameRate), time.Now()
	for time.Since(began) < settling+duration {
		<-frames
		for _, p := range crowd {
			p.bot(p.Session, rand.Float64)
			p.Frame()
			if time.Since(began) < settling {
				continue
			}
			at := slices.IndexFunc(p.Entities(), func(e client.Entity) bool { return e.Kind == clockID })
			if at < 0 || p.Err() != nil {
				return errors.Join(errors.New("a player has no state"), p.Err())
			}
			age := time.Duration((stamp()-p.Entities()[at].Flags)%stampRange) * stampUnit
			ages = append(ages, float64(age)/float64(time.Millisecond))
		}
	}
	if slices.Sort(ages); len(ages) == 0 {
		return errors.New("the duration holds no frame")
	}
	percentile := func(p int) float64 { return ages[len(ages)*p/100] }
	return json.NewEncoder(os.Stdout).Encode(map[string]any{
		"event": "report", "p50": percentile(50), "p90": percentile(90), "p99": percentile(99),
		"frames": float64(len(ages)) / players / duration.Seconds(),
	})
}

// join seats all at once. Under loss a handshake may take longer than a client waits, so each has a few tries.
func join(options client.Options) (crowd []player, err error) {
	const tries = 3
	joined, failed := make(chan player, players), make(chan error, players)
	for range players {
		go func() {
			session, err := client.Connect(context.Background(), options)
			for try := 1; err != nil && try < tries; try++ {
				session, err = client.Connect(context.Background(), options)
			}
			joined <- player{session, workload.NewBot()}
			failed <- err
		}()
	}
	for range players {
		crowd, err = append(crowd, <-joined), errors.Join(err, <-failed)
	}
	return crowd, err
}
