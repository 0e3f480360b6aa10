package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"path"

	"github.com/sametick/sametick/cli/internal/inputs"
	"github.com/sametick/sametick/cli/internal/watch"
	"github.com/sametick/sametick/internal/page"
	"github.com/sametick/sametick/room"
)

// trialTicks is how long a saved module must play without a fault to replace the running one.
const trialTicks = 5

// version is a game as dev read it at one time.
type version struct {
	// id tells an open page that it is out of date.
	id string
	// rooms is the id of the version with which the rooms last started.
	rooms string
	game  Game
	files *watch.Files
	// rules stands for the files of the module and its bot.
	rules string
	site  *page.Site // nil if there is no page, or it does not build
}

// loadVersion reads a found game's rules. Even with an error, the version knows which files may mend it.
func (p *program) loadVersion(found Game) (v *version, err error) {
	v = &version{id: rand.Text(), files: watch.New(found.Files)}
	v.rooms = v.id
	if found.Files != nil {
		found.Files = v.files
	}
	if v.game, err = p.loadAny(found); err == nil {
		v.rules = v.files.Digest()
	}
	return v, err
}

func (v *version) buildPage(ctx context.Context, p *program) (err error) {
	if v.game.Page == "" {
		return nil
	}
	v.site, err = p.buildPage(ctx, v.game, page.Options{FirstScript: overlayPath + "?version=" + v.id}, true)
	if _, missing := errors.AsType[page.MissingPackageError](err); missing && v.game.onDisk {
		v.files.Note(path.Join(v.game.Project, "node_modules"))
	}
	return err
}

// try plays a few ticks with one player, for the faults that every room would have at once.
func (v *version) try(options roomOptions) error {
	if v.game.isRelay() {
		return nil
	}
	r, err := options.open(v.game, room.Header{ID: "trial", Code: "TRIAL"})
	if errors.Is(err, room.ErrOptions) && options == "" { // its page gives them
		return nil
	} else if err != nil {
		return err
	}
	defer r.Release()
	frames := inputs.Alone("trial")
	for closed := false; r.Tick() < trialTicks && !closed; {
		outcome := r.Step(frames.Frame(r.Tick() + 1))
		if len(outcome.Faults) > 0 {
			return outcome.Faults[0]
		}
		closed = outcome.Closed
	}
	return nil
}

func (v *version) pageDigest() string {
	if v.site == nil {
		return ""
	}
	return v.site.Digest()
}
