package server

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/room"
)

// recorder makes one room's recording, and hands it to the archive about once a second.
type recorder struct {
	archive  *archive
	game     recording.Game
	file     archived
	unhashed bool // a state without a hash has been logged

	mu     sync.Mutex        // a hung step may return after its room has ended
	writer *recording.Writer // nil once the recording has stopped
}

// recorded returns the game for a new room, with its recorder if the server has an
// archive. There is no file until the room steps.
func (r *hosted) recorded() Game {
	game, a := r.game.Game, r.server.archive
	if a == nil {
		return game
	}
	r.recorder = &recorder{archive: a, game: recording.Game{Name: game.Name, Hash: game.Hash}, file: archived{log: r.log, failed: make(chan struct{})}}
	game.New = func() room.Game { return match.Recorded{Game: r.game.New(), Recorder: r.recorder} }
	return game
}

// recordingName sorts by time, and is safe on any system whatever the game is called.
func recordingName(started time.Time, game, roomID string) string {
	safe := strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' {
			return c
		}
		return '_'
	}, strings.ToLower(game))
	return fmt.Sprintf("%s-%.40s-%s%s", started.UTC().Format("20060102T150405Z"), safe, roomID, recording.Extension)
}

func (c *recorder) Opened(r *room.Room, header room.Header) {
	now := time.Now()
	c.file.path = filepath.Join(c.archive.dir, recordingName(now, c.game.Name, header.ID))
	writer, err := recording.NewWriter(c.game, header, r.Config(), now)
	if err != nil {
		c.file.giveUp(err)
		return
	}
	c.writer = writer
	c.hash(r)
}

func (c *recorder) Stepped(r *room.Room, frame *room.Frame, outcome *room.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writer == nil {
		return
	}
	if err := c.writer.Frame(frame); err != nil {
		c.file.giveUp(err)
		c.flush(true)
		return
	}
	if recording.HashDue(r, outcome.Closed) {
		c.hash(r)
	}
	c.flush(false)
}

func (c *recorder) hash(r *room.Room) {
	if hash, err := recording.HashOf(r); err == nil {
		c.writer.Hash(hash)
	} else if !c.unhashed {
		c.unhashed = true
		c.file.log.Warn("the state has no hash, so a replay cannot check it", "tick", r.Tick(), "error", err)
	}
}

func (c *recorder) flush(last bool) {
	blocks := c.writer.Take()
	if len(blocks) == 0 && !last {
		return
	}
	err := c.archive.put(write{&c.file, blocks, last})
	if err != nil {
		c.file.giveUp(err)
	}
	if last || err != nil || c.file.hasFailed() {
		c.writer = nil
	}
}

// end finishes the recording of a room that has left its loop. It may be nil.
func (c *recorder) end() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writer != nil {
		c.writer.End()
		c.flush(true)
	}
}
