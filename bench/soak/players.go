package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/room"
)

const (
	sayPeriod = 250 * time.Millisecond
	// lastWords is how long a player who is about to leave waits for what they are owed.
	lastWords = 15 * time.Second
	maxCauses = 5
)

// The things that players count.
const (
	heardEvents = "events heard"
	lostEvents  = "events lost, repeated or out of order"
	failedJoins = "joins failed"
	lostSeats   = "seats lost"
	cutLines    = "connections cut and resumed"
	vanished    = "players who vanished"
	visitsOver  = "visits over "
	visitsUnder = "visits under "
)

// ledger is what the players saw.
type ledger struct {
	mu     sync.Mutex
	counts map[string]int
	causes []string // of the first failures
}

func (l *ledger) add(what string, n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts[what] += n
}

func (l *ledger) fail(what string, cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts[what]++; len(l.causes) < maxCauses {
		l.causes = append(l.causes, fmt.Sprintf("%s: %v", what, cause))
	}
}

func (l *ledger) copy() map[string]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.counts)
}

// series follows events that are numbered in a row.
type series struct {
	last, heard, wrong int
	// midway says that the first may have any number.
	midway bool
}

func (s *series) hear(n int) {
	if n != s.last+1 && (s.heard > 0 || !s.midway) {
		s.wrong += max(1, n-s.last-1)
	}
	s.last, s.heard = max(s.last, n), s.heard+1
}

func (s *series) listen(event client.Event) {
	var n int
	_ = event.Data.Decode(&n) // 0 is never right
	s.hear(n)
}

// line is a player's TCP connections, which can be cut.
type line struct {
	mu    sync.Mutex
	conns []net.Conn
	dead  bool
}

func (l *line) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.dead {
		return nil, errors.Join(net.ErrClosed, conn.Close())
	}
	l.conns = append(l.conns, conn)
	return conn, nil
}

func (l *line) cut(forGood bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.conns, l.dead = nil, forGood
}

// optionsOf puts a twentieth of the players on WebTransport, and the rest on UDP and WebSocket
// alike. One in seven plays under rollback.
func optionsOf(n int) client.Options {
	options := client.Options{Name: fmt.Sprint("Soak ", n), Game: string(room.Authority), Transport: client.UDP}
	if n%20 == 0 {
		options.Transport, options.Dialer = client.WebTransport, webtransport.Dialer()
	} else if n%2 == 1 {
		options.Transport = client.WebSocket
	}
	if n%7 == 0 {
		options.Game, options.NewGame = string(room.Rollback), newRollbackGame
	}
	return options
}

// comeAndGo keeps one place filled, with a new player after about each stay, until the context ends.
func comeAndGo(ctx context.Context, t *target, n int, stay time.Duration, book *ledger) {
	for pause := rand.N(stay); sleep(ctx, pause); pause = rand.N(stay / 20) {
		options := optionsOf(n)
		options.URLs = []string{t.URL}
		if rand.N(20) == 0 { // so that rooms come and go too
			options.Key = fmt.Sprint("alone ", n)
		}
		visit(ctx, options, stay/2+rand.N(stay), book)
	}
}

func visit(ctx context.Context, options client.Options, stay time.Duration, book *ledger) {
	var wire line
	defer wire.cut(true)
	options.HTTPClient = &http.Client{Transport: &http.Transport{DialContext: wire.dial}}
	joining, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestPatience)
	defer cancel()
	session, err := client.Connect(joining, options)
	if err != nil {
		book.fail(failedJoins, err)
		sleep(ctx, time.Second)
		return
	}
	defer session.Leave()
	v := visitor{session: session, counts: series{midway: true}, frames: time.NewTicker(time.Second / time.Duration(session.TickHz()))}
	defer v.frames.Stop()
	session.OnConfirmed("count", v.counts.listen)
	session.OnConfirmed("said "+session.ID(), v.echoes.listen)

	cuttable := options.Transport == client.WebSocket
	v.play(ctx, stay/2)
	if cuttable && rand.N(4) == 0 {
		wire.cut(false)
		book.add(cutLines, 1)
	}
	v.play(ctx, stay/2)
	missing := v.settle()
	book.add(heardEvents, v.counts.heard+v.echoes.heard)
	book.add(lostEvents, v.counts.wrong+v.echoes.wrong+missing)
	book.add(visitsOver+string(options.Transport), 1)
	book.add(visitsUnder+string(session.Sync()), 1)
	if err := session.Err(); err != nil {
		book.fail(lostSeats, err)
	} else if cuttable && rand.N(10) == 0 {
		wire.cut(true)
		book.add(vanished, 1)
	}
}

// visitor is one player in a room.
type visitor struct {
	session        *client.Session
	frames         *time.Ticker
	counts, echoes series
	said           int
}

func (v *visitor) frame() (open bool) {
	<-v.frames.C
	v.session.Frame()
	return v.session.Status() != client.Closed
}

// play wanders, and says one number after another.
func (v *visitor) play(ctx context.Context, span time.Duration) {
	var saidAt time.Time
	for began := time.Now(); ctx.Err() == nil && time.Since(began) < span && v.frame(); {
		if time.Since(saidAt) >= sayPeriod && v.session.Send("say", v.said+1) == nil {
			v.said, saidAt = v.said+1, time.Now()
			v.session.Input.MoveX, v.session.Input.MoveY = 2*rand.Float32()-1, 2*rand.Float32()-1
		}
	}
}

// settle waits for the echo of the last number and for one more count, since only a later event shows a gap.
func (v *visitor) settle() (missing int) {
	counted := v.counts.heard
	for began := time.Now(); ; {
		if missing = max(0, v.said-v.echoes.last); v.counts.heard == counted {
			missing++
		}
		if missing == 0 || time.Since(began) > lastWords || !v.frame() {
			return missing
		}
	}
}

func sleep(ctx context.Context, span time.Duration) (slept bool) {
	select {
	case <-ctx.Done():
	case <-time.After(span):
	}
	return ctx.Err() == nil
}
