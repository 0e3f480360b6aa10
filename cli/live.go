package cli

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/cli/internal/desync"
	"github.com/sametick/sametick/cli/internal/watch"
	"github.com/sametick/sametick/server"
)

const (
	lookPeriod = 150 * time.Millisecond
	// settleTime lets a save of several writes, or of several files, come to its end.
	settleTime = 40 * time.Millisecond
	// maxSettling is for a file that never stops changing.
	maxSettling = time.Second

	firstReport  = 3 * time.Second
	reportPeriod = 10 * time.Second
)

// live keeps dev's game in step with its files.
type live struct {
	*host
	found   Game
	options roomOptions
	bots    func(ctx context.Context, game Game)

	// good is the version that plays, and problem is what its pages show, or nil.
	good    atomic.Pointer[version]
	problem atomic.Pointer[problem]
	times   tickTimes
	desyncs *desync.Checks
	// asks has run look at the files now, and close the channel that it is sent.
	asks chan chan struct{}

	// run's own:
	watched  *watch.Files
	stopBots func()
	reports  *time.Ticker
}

// problem is shown on the page.
type problem struct {
	Title string `json:"title"`
	Text  string `json:"text"`

	ofSave bool
}

type reloadedLine struct {
	Event string `json:"event"`
	// Rules says that the rooms started again.
	Rules bool `json:"rules"`
}

func (l *live) playing() desync.Version {
	good := l.good.Load()
	return desync.Version{Rules: good.rules, New: good.game.New, Warnings: good.game.warnings()}
}

func (l *live) onTick(tick server.Tick) {
	l.times.add(tick)
	if shown := l.problem.Load(); len(tick.Faults) > 0 && (shown == nil || !shown.ofSave) {
		l.problem.CompareAndSwap(shown, &problem{Title: "The game has a fault", Text: tick.Faults[0].Error()})
	}
}

// run keeps the bots playing, follows the files and reports, until the context ends.
func (l *live) run(ctx context.Context) {
	looks := time.NewTicker(lookPeriod)
	defer looks.Stop()
	l.reports = time.NewTicker(firstReport)
	defer l.reports.Stop()
	defer l.desyncs.Start(ctx)()
	l.startBots(ctx)
	defer func() { l.stopBots() }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-looks.C:
			l.look(ctx)
		case done := <-l.asks:
			l.look(ctx)
			close(done)
		case <-l.reports.C:
			l.reports.Reset(reportPeriod)
			if line, ticked := l.times.report(l.server.Stats()); ticked {
				l.tell(line, line.String())
			}
		}
	}
}

func (l *live) startBots(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var playing sync.WaitGroup
	game := l.good.Load().game
	playing.Go(func() { l.bots(ctx, game) })
	l.stopBots = func() {
		cancel()
		playing.Wait()
	}
}

func (l *live) look(ctx context.Context) {
	if !l.watched.Changed() {
		return
	}
	for waited := time.Duration(0); waited < maxSettling; waited += settleTime {
		if time.Sleep(settleTime); !l.watched.Changed() {
			break
		}
	}
	old := l.good.Load()
	next, err := l.loadVersion(l.found)
	l.watched = next.files
	if err == nil && next.game.isRelay() != old.game.isRelay() {
		err = errors.New("the project has changed between a relay game and one with a module; start dev again")
	}
	if err == nil && next.rules != old.rules {
		err = next.try(l.options)
	}
	if err == nil {
		err = next.buildPage(ctx, l.program)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		l.broken(err)
	default:
		l.adopt(ctx, old, next)
	}
}

func (l *live) broken(err error) {
	title := "This save does not work, so the last good version plays on"
	if good := l.good.Load(); good.site == nil && good.game.Page != "" {
		title = "The page does not build"
	}
	next := &problem{Title: title, Text: err.Error(), ofSave: true}
	if shown := l.problem.Swap(next); shown == nil || *shown != *next {
		for line := range strings.Lines(next.Text) {
			l.log.Error(strings.TrimSpace(line))
		}
		l.log.Warn(strings.ToLower(title[:1]) + title[1:])
	}
}

func (l *live) adopt(ctx context.Context, old, next *version) {
	newRules := next.rules != old.rules
	switch shown := l.problem.Load(); {
	case newRules:
		l.stopBots()
		l.good.Store(&version{id: old.id, rooms: old.rooms, game: next.game, site: old.site}) // pages wait for the new rooms
		l.server.CloseRooms()
		l.problem.Store(nil)
		l.good.Store(next)
		l.startBots(ctx)
		l.times.take()
		l.reports.Reset(firstReport)
		l.tell(reloadedLine{"reloaded", true}, "Reloaded the game. Its rooms start again.")
	case next.pageDigest() != old.pageDigest():
		next.rooms = old.rooms
		l.problem.Store(nil)
		l.good.Store(next)
		l.tell(reloadedLine{"reloaded", false}, "Reloaded the page.")
	case shown != nil && shown.ofSave:
		l.problem.Store(nil)
		l.tell(reloadedLine{"reloaded", false}, "The files are as they were, and work.")
	}
}

func (l *live) tell(line any, text string) {
	if err := l.result(line, text); err != nil {
		l.log.Warn("cannot write to standard output", "error", err)
	}
}
