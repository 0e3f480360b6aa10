package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sametick/sametick/cli/internal/module"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
)

// Game is a game that a program offers. It needs a Name, and a New or a Project.
// A relay game in Go needs a RelayBot instead.
type Game struct {
	// Name is what the command line and clients call it.
	Name string
	// New returns the state of a new room.
	New func() room.Game
	// Bot returns one of the players that dev adds, and load with --bot.
	// The default wanders and presses button 1.
	Bot func() client.Bot
	// Predict is the game's own movement, with which dev's bots, and load's with
	// --bot, predict their bodies as its page does.
	Predict client.Prediction
	// RelayBot returns the nth of the players that dev adds to a relay game, counted
	// from 0. They open a lobby. The default joins a player's, and repeats their moves.
	RelayBot func(n int) RelayBot
	// Files hold the page and all that it imports, usually as an embed.FS.
	Files fs.FS
	// Page is the path in Files of the page's index.html. The other files of its
	// folder are public, except for Go and TypeScript sources and hidden files.
	Page string
	// Project, in place of New and Page, is a folder of Files with a sametick.json.
	// It is loaded when a command names it, with Options.Modules.
	Project string

	// module is nil for a Go game.
	module module.Module
	// botFiles are the paths that a project's bot was read from.
	botFiles []string
	// project has paths in Files. It is zero for a Go game.
	project project
	// sync is that of a --sync flag, or empty.
	sync room.Sync
	// onDisk says that those paths are the operating system's.
	onDisk bool
	// reportsWarnings says that the command has the module's in its results, so the log need not.
	reportsWarnings bool
}

// ModuleLoader lets a program run TypeScript and JavaScript. Package cli/modules makes the only one.
type ModuleLoader interface{ loadsModules() }

// code returns a module's for clients under rollback, and is nil for a Go game.
func (g Game) code() func() string {
	if g.module == nil {
		return nil
	}
	return g.module.Code
}

func (g Game) warnings() []check.Problem {
	if g.module == nil {
		return nil
	}
	return g.module.Warnings()
}

// seatBot sets a client up for the game's Bot. Under rollback a script's bots share a
// process with few cores, so they run each tick once. The standard workload never looks.
func (g Game) seatBot(options *client.Options) {
	options.Predict, options.NewGame = g.Predict, g.New
	if g.Bot == nil {
		options.Simulate = client.InputsOnly
	} else if g.module != nil {
		options.Simulate = client.ConfirmedOnly
	}
}

func checkGames(games []Game) error {
	if len(games) == 0 {
		return errors.New("the program has no game; list one in cli.Options.Games")
	}
	names := namesOf(games)
	for i, game := range games {
		switch {
		case game.Name == "" || (game.New == nil) == (game.Project == "") && (game.New != nil || game.RelayBot == nil) || slices.Index(names, game.Name) != i:
			return fmt.Errorf("game %q: each game needs a Name of its own, and a New or else a Project", game.Name)
		case game.Project != "" && (game.Files == nil || game.Page != ""):
			return fmt.Errorf("game %q: a Project needs Files, and names its page in its %s", game.Name, projectFile)
		case game.Project == "" && (game.Files == nil) != (game.Page == ""):
			return fmt.Errorf("game %q: a page needs both Files and Page, its path among them", game.Name)
		}
	}
	return nil
}

func namesOf(games []Game) (names []string) {
	for _, game := range games {
		names = append(names, game.Name)
	}
	return names
}

// game finds and loads what a command line calls GAME, and logs its warnings.
func (p *program) game(name string) (Game, error) {
	game, err := p.findGame(name)
	if err != nil {
		return Game{}, err
	}
	return p.loadGame(game)
}

// findGame takes a project's folder, a module's file, or the name of one of the
// program's games. With no name it takes this folder's project, or the only game.
func (p *program) findGame(name string) (Game, error) {
	names, takesPaths := namesOf(p.Games), p.Modules != nil
	// A project comes before a game of its name, or "new bolts" would make one that "dev bolts" passes over.
	if takesPaths && isProject(name) {
		folder, err := filepath.Abs(name)
		return Game{Name: filepath.Base(folder), Files: disk{}, Project: path.Clean(filepath.ToSlash(name)), onDisk: true}, err
	}
	switch i := slices.Index(names, name); {
	case i >= 0:
		return p.Games[i], nil
	case name == "" && len(names) > 1:
		return Game{}, usagef("name a game; choose from %s", strings.Join(names, ", "))
	case name == "":
		return p.Games[0], nil
	case takesPaths:
		return findModule(name, names)
	}
	return Game{}, usagef("unknown game %.64q; %s", name, suggest.Hint(name, names))
}

func isProject(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, projectFile))
	return err == nil
}

func findModule(file string, names []string) (Game, error) {
	extension := filepath.Ext(file)
	switch info, err := os.Stat(file); {
	case err != nil && extension == "" && filepath.Base(file) == file:
		return Game{}, usagef("unknown game %.64q, and there is no folder of that name; %s", file, suggest.Hint(file, names))
	case err != nil:
		return Game{}, usagef("a game is a module's file, a project's folder, or one of %s: %w", strings.Join(names, ", "), err)
	case info.IsDir():
		return Game{}, usagef(`the folder %s has no %s; add one, such as {"module": "room.ts"}, or name the module's file`, file, projectFile)
	case !isModuleName(file):
		return Game{}, usagef("%s is not a module; name a .ts or .js file, or a folder with a %s", file, projectFile)
	}
	entry := path.Clean(filepath.ToSlash(file))
	return Game{Name: strings.TrimSuffix(path.Base(entry), extension), Files: disk{}, project: project{module: entry}, onDisk: true}, nil
}

// isRelay says that a loaded game has no rules, since its players simulate themselves.
func (g Game) isRelay() bool { return g.New == nil }

// anyGame is game for the commands that also take a relay game.
func (p *program) anyGame(name string) (Game, error) {
	game, err := p.findGame(name)
	if err != nil {
		return Game{}, err
	}
	return p.loadAny(game)
}

// loadGame loads a found game, which must have rules.
func (p *program) loadGame(found Game) (Game, error) {
	game, err := p.loadAny(found)
	if err == nil && game.isRelay() {
		return Game{}, usagef("%s is a relay game, which has no rules for this command to run; dev, serve and build take it", game.Name)
	}
	return game, err
}

// loadAny reads a found game's project and module. A Go game has neither.
func (p *program) loadAny(game Game) (_ Game, err error) {
	if game.Project != "" {
		if game.project, err = readProject(game.Files, game.Project); err != nil {
			return Game{}, err
		}
	}
	if game.project.module == "" {
		game.Page = cmp.Or(game.Page, game.project.page)
		return game, nil
	}
	loader, ok := p.Modules.(module.Loader)
	if !ok {
		return Game{}, fmt.Errorf("game %q: a Project needs cli.Options.Modules; set it to modules.Loader()", game.Name)
	}
	if game.module, err = loader.Load(game.Files, game.project.module); err != nil {
		return Game{}, err
	}
	for _, warning := range game.warnings() {
		if !game.reportsWarnings {
			p.log.Warn(warning.String(), "code", warning.Code)
		}
	}
	game.New, game.Page = game.module.New, game.project.page
	if game.project.bot != "" {
		game.Bot, game.botFiles, err = loader.LoadBot(game.Files, game.project.bot, p.log)
	}
	return game, err
}
