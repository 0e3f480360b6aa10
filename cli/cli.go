// Package cli gives a Go game's own main the commands of sametick: dev, serve, build,
// load, run, validate, replay and audit. docs/commands.md describes them.
//
// Results go to standard output and logs to standard error. The exit status is 0
// when all is well, 1 when the job failed, and 2 for wrong usage.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sametick/sametick/lobby"
	"github.com/sametick/sametick/server"
)

const (
	statusFine   = 0
	statusFailed = 1
	statusUsage  = 2
)

// Options set a program up. Only Games is required.
type Options struct {
	// Name is the program's, in help and errors. The default is its file's.
	Name string
	// Games are those on offer. The first is the default of dev.
	Games []Game
	// Modules, if set to the Loader of package cli/modules, lets GAME be a module's file or a project's folder.
	Modules ModuleLoader
	// Template, if set, adds the command new, and is the game that it copies by default.
	// Each game's Files must then hold its sources, laid out as those of package examples.
	Template string
	// Authenticate and OnReport are those of [server.Options], for dev and serve.
	// The bots of dev have no token.
	Authenticate func(r *http.Request, token string) (server.Identity, error)
	OnReport     func(ctx context.Context, report server.Report) error
	// OpenRedis, if set, lets serve take --redis. Package lobby/redis has it, as Open.
	OpenRedis func(address string) (lobby.Directory, error)
	// Stdin, Stdout and Stderr stand in for the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

type commands struct {
	JSON bool `env:"SAMETICK_JSON" help:"Write results and logs as JSON Lines."`

	Dev   devCommand   `cmd:"" help:"Serve a game and its page on this machine, with bots and a simulated network."`
	Serve serveCommand `cmd:"" help:"Serve a game to real players."`
	Load  loadCommand  `cmd:"" help:"Play many bots against a server, and report what they measured."`
	Build buildCommand `cmd:"" help:"Write a game's page as static files, for any web host."`
	Run   runCommand   `cmd:"" help:"Step a game with no network, and print every tick as JSON."`

	Validate validateCommand `cmd:"" help:"Check a game with fuzzed players, replays and restores."`
	Replay   replayCommand   `cmd:"" help:"Run a recording again and check its hashes, or watch it."`
	Audit    auditCommand    `cmd:"" help:"Measure the relay's bandwidth and precision, with ten simulated peers."`
	Version  versionCommand  `cmd:"" help:"Print the version of Sametick."`
}

// Main runs the command that the process was given, and exits with its status.
func Main(options Options) { os.Exit(Run(context.Background(), options, os.Args[1:])) }

// Run runs one command and returns its exit status. The end of the context stops
// it as an interrupt would.
func Run(ctx context.Context, options Options, args []string) (status int) {
	options.Name = cmp.Or(options.Name, strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
	options.Stdin = cmp.Or[io.Reader](options.Stdin, os.Stdin)
	options.Stdout = cmp.Or[io.Writer](options.Stdout, os.Stdout)
	options.Stderr = cmp.Or[io.Writer](options.Stderr, os.Stderr)
	err := dispatch(ctx, options, args)
	if err == nil {
		return statusFine
	}
	_, _ = fmt.Fprintf(options.Stderr, "%s: %s\n", options.Name, printable(err.Error()))
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		return statusUsage
	}
	return statusFailed
}

func dispatch(ctx context.Context, options Options, args []string) error {
	if err := checkGames(options.Games); err != nil {
		return err
	}
	var chosen commands
	helped := false
	parts := append(flagReaders(), kong.Vars{"template": options.Template})
	if options.Template != "" {
		parts = append(parts, kong.DynamicCommand("new", "Start a project from an example.", "", &newCommand{}))
	}
	parser, err := kong.New(&chosen, append(parts, kong.Name(options.Name), kong.Writers(options.Stdout, options.Stderr),
		kong.Description("Games: "+strings.Join(namesOf(options.Games), ", ")+"."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.WithHyphenPrefixedParameters(true),
		kong.Exit(func(int) { helped = true }))...)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		parser.Stdout = options.Stderr
		_, _ = parser.Parse([]string{"--help"}) // which then also misses the command
		return usagef("name one of the commands above; add --help to one for its flags")
	}
	if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	if first := slices.IndexFunc(args, func(arg string) bool { return arg != "--json" }); first >= 0 && args[first] == "--version" {
		args = slices.Concat(args[:first], []string{"version"}, args[first+1:])
	}
	command, err := parser.Parse(args)
	if helped {
		return nil
	}
	if err != nil {
		return usagef("%w\nRun \"%s --help\" for the commands, and add --help to one for its flags.", err, options.Name)
	}
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run(newProgram(options, chosen.JSON))
}

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
