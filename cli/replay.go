package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/room"
)

const maxRecording = 1<<31 - 1

type replayCommand struct {
	File  string `arg:"" help:"A recording, from serve --record."`
	Game  string `placeholder:"GAME" help:"The game to run. The default is this folder's project, or the program's game of the recorded name."`
	Watch bool   `help:"Show it in the browser, through the game's page."`
	Addr  string `default:"127.0.0.1:7350" placeholder:"HOST:PORT" help:"Where --watch listens. Port 0 picks a free port. The default is 127.0.0.1:7350."`
}

type replayedLine struct {
	Event string `json:"event"`
	OK    bool   `json:"ok"`
	Game  string `json:"game"`
	Room  string `json:"room"`
	// Ticks were played, of those Recorded.
	Ticks    int             `json:"ticks"`
	Recorded int             `json:"recordedTicks"`
	Hashes   int             `json:"hashes"`
	Cut      bool            `json:"cut"`
	Problems []replayProblem `json:"problems"`
}

type replayProblem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Tick    *int   `json:"tick,omitempty"`
}

// Validate is called by the parser, so its errors are wrong usage.
func (c *replayCommand) Validate() error { return checkAddr("--addr", c.Addr) }

// Run checks a recording, and then shows it if it was asked to.
func (c *replayCommand) Run(ctx context.Context, p *program) error {
	rec, err := readRecording(c.File)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	game, err := c.game(p, rec)
	if err != nil {
		return err
	}
	if c.Watch && game.Page == "" {
		return usagef("the game %s has no page to watch it in; name its project with --game, or leave --watch out", game.Name)
	}
	line := replayedLine{Event: "report", Game: game.Name, Room: rec.Room, Recorded: rec.Ticks, Cut: !rec.Whole && rec.Damage == nil, Problems: []replayProblem{}}
	running := game.identity()
	mismatch := func() {
		line.add("game-mismatch", nil, "the recording is of %s, and this game is %s; name the recorded one with --game", describe(rec.Game), describe(running))
	}
	// A later release may word a built-in module otherwise, and keep its rules.
	reworded := !rec.Is(running) && !game.onDisk && running.Name == rec.Name
	if !rec.Is(running) && !reworded {
		mismatch()
	}
	replay, err := rec.Play(game.New)
	if err != nil {
		line.add("hash-mismatch", new(0), "the recorded room does not open: %v", err)
	} else {
		defer replay.Release()
		c.check(ctx, p, rec, replay, &line)
	}
	if reworded && (!rec.Checkable() || slices.ContainsFunc(line.Problems, func(p replayProblem) bool { return p.Code == "hash-mismatch" })) {
		mismatch()
	}
	line.OK = len(line.Problems) == 0
	if err := cmp.Or(ctx.Err(), p.result(line, printable(line.text(rec)))); err != nil {
		return err
	}
	if c.Watch && replay != nil {
		err = p.watch(ctx, c.Addr, game, rec, replay)
	}
	if err == nil && !line.OK {
		err = fmt.Errorf("%s does not replay as it was recorded", c.File)
	}
	return err
}

func readRecording(path string) (*recording.Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 64))
	if err = cmp.Or(err, recording.CheckStart(start)); err != nil {
		return nil, err
	}
	rest, err := io.ReadAll(io.LimitReader(file, maxRecording))
	if err != nil {
		return nil, err
	}
	if len(rest) == maxRecording {
		return nil, errors.New("it is longer than 2 GiB, the most that can be replayed")
	}
	return recording.Parse(append(start, rest...))
}

// game never takes the recorded name as a path: a file must not choose what code runs.
func (c *replayCommand) game(p *program, rec *recording.Recording) (Game, error) {
	here := p.Modules != nil && isProject("") && rec.Hash != ""
	switch i := slices.Index(namesOf(p.Games), rec.Name); {
	case c.Game != "" || here:
		return p.game(c.Game)
	case i >= 0:
		return p.loadGame(p.Games[i])
	}
	return Game{}, usagef("the recording is of %s, which this program does not have; name its module or its project with --game", describe(rec.Game))
}

// identity is what a recording knows a game by.
func (g Game) identity() recording.Game {
	if g.module == nil {
		return recording.Game{Name: g.Name}
	}
	return recording.Game{Name: g.Name, Hash: g.module.Hash()}
}

func describe(game recording.Game) string {
	if game.Hash == "" {
		return fmt.Sprintf("%.64q", game.Name)
	}
	return fmt.Sprintf("%.64q (%.12s)", game.Name, game.Hash)
}

func (c *replayCommand) check(ctx context.Context, p *program, rec *recording.Recording, replay *recording.Replay, line *replayedLine) {
	if version := replay.Room.Config().Version; version != rec.GameVersion && len(line.Problems) == 0 {
		line.add("game-mismatch", nil, "the recording is of version %.64q of the game, and this is version %.64q", rec.GameVersion, version)
	}
	if !rec.Checkable() {
		p.log.Warn("another version of the engine hashed this recording, so it plays unchecked")
	}
	shown := p.progress("Replaying", rec.Ticks)
	verdict := replay.Check(func(out *room.Outcome) bool {
		for _, text := range out.Logs {
			p.log.Info(text, "tick", out.Tick)
		}
		for _, f := range out.Faults {
			p.log.Warn("fault", "tick", f.Tick, "hook", f.Hook, "player", f.Player, "source", f.Source, "error", f.Message)
		}
		if c.Watch {
			replay.Mark()
		}
		shown.advance()
		return ctx.Err() == nil
	})
	shown.end()
	line.Ticks, line.Hashes = replay.Room.Tick(), verdict.Checked
	if verdict.Mismatch != nil && verdict.Agreed < 0 {
		line.add("hash-mismatch", new(line.Ticks), "tick %d differs, and none before it agreed: %v", line.Ticks, verdict.Mismatch)
	} else if verdict.Mismatch != nil {
		line.add("hash-mismatch", new(line.Ticks), "tick %d differs, and tick %d was the last to agree: %v; if the game has not changed, run validate on it",
			line.Ticks, verdict.Agreed, verdict.Mismatch)
	}
	if rec.Damage != nil {
		line.add("damaged", new(rec.Ticks), "%v", rec.Damage)
	}
}

func (l *replayedLine) add(code string, tick *int, format string, args ...any) {
	l.Problems = append(l.Problems, replayProblem{code, fmt.Sprintf(format, args...), tick})
}

func (l *replayedLine) text(rec *recording.Recording) (text string) {
	for _, p := range l.Problems {
		text += fmt.Sprintf("error: %s [%s]\n", p.Message, p.Code)
	}
	if l.Cut {
		text += fmt.Sprintf("The file is cut off after tick %d: its server crashed, lost its disk, or is still writing it.\n", l.Recorded)
	}
	played := (time.Duration(l.Ticks) * time.Second / time.Duration(rec.TickHz)).Round(time.Second / 10)
	return text + fmt.Sprintf("Replayed %d of %d ticks (%v) of %s. Hashes that agree: %d.", l.Ticks, l.Recorded, played, l.Game, l.Hashes)
}
