package cli_test

import (
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
)

func twoGames() cli.Options {
	other := echoGame()
	other.Name = "other"
	return cli.Options{Games: []cli.Game{echoGame(), other}}
}

func TestWrongUsageHasStatus2AndNamesTheCause(t *testing.T) {
	for args, want := range map[string]string{
		"":                                       "--help",
		"srve":                                   `did you mean "serve"`,
		"dev ecko":                               `unknown game "ecko"; did you mean "echo"?`,
		"serve":                                  "name a game; choose from echo, other",
		"dev --latncy 5":                         `did you mean "--latency"`,
		"dev --latency soon":                     `--latency: "soon" is not a number with no unit`,
		"dev --latency":                          "--latency: it needs a number",
		"dev --bots 1.5":                         `--bots: "1.5" is not a whole number`,
		"load http://127.0.0.1:1 --duration 10":  "a time with its unit, such as 10s",
		"dev --latency -1":                       "latency is -1; it must be from 0 to 1000 ms",
		"dev --latency 1600":                     "latency is 1600; it must be from 0 to 1000 ms",
		"dev --jitter NaN":                       "jitter is NaN",
		"dev --loss 101":                         "loss is 101; it must be from 0 to 100 percent",
		"dev --bots -1":                          "--bots is -1",
		"dev --addr 7350":                        "HOST:PORT",
		"serve echo --addr :70000":               "from 0 to 65535",
		"serve echo --tls-cert a.pem":            "give both or neither",
		"serve echo --max-rooms 0":               "--max-rooms is 0",
		"serve echo --origins example.com":       "looks like https://example.com",
		"load":                                   "<url>",
		"load 127.0.0.1:1":                       "must look like http://",
		"load http://127.0.0.1:1 --players 0":    "--players is 0",
		"load http://127.0.0.1:1 --duration 0s":  "--duration is 0s",
		"load http://127.0.0.1:1 --transport ip": `"udp","ws"`,
		"run echo --ticks 1":                     "--inputs",
		"run echo --inputs - --ticks 0":          "--ticks is 0",
		"run echo --inputs - --ticks 1 --seed x": "--seed",
	} {
		t.Run(args, func(t *testing.T) { start(t, twoGames(), strings.Fields(args)...).wantFailure(2, want) })
	}
}

func TestHelpListsTheCommandsAndTheGames(t *testing.T) {
	c := start(t, twoGames(), "--help")
	if status := c.wait(); status != 0 || c.log.String() != "" {
		t.Errorf("the status is %d: %s", status, &c.log)
	}
	wantParts(t, c.out.String(), "Usage: game", "echo, other", "dev", "serve", "load", "run")
}

func TestNoCommandShowsTheHelpAndIsWrongUsage(t *testing.T) {
	start(t, twoGames()).wantFailure(2, "Usage: game", "validate", "name one of the commands")
}

func TestHelpForACommandDoesNotRunIt(t *testing.T) {
	for _, args := range []string{"dev --addr 127.0.0.1:0 --help", "help dev --addr 127.0.0.1:0"} {
		c := start(t, cli.Options{}, strings.Fields(args)...)
		if status := c.wait(); status != 0 || strings.Contains(c.out.String(), "Ctrl+C") {
			t.Errorf("%s: the status is %d: %s", args, status, &c.out)
		}
		wantParts(t, c.out.String(), "--latency=MS")
	}
}

func TestALeadingZeroDoesNotMakeANumberOctal(t *testing.T) {
	inputs := writeFile(t, "inputs.jsonl", `{"tick":1,"player":"a"}`)
	output := func(ten string) string {
		c := start(t, cli.Options{}, "run", "--inputs", inputs, "--ticks", ten, "--seed", ten)
		c.wait()
		return c.out.String()
	}
	if padded := output("010"); strings.Count(padded, "\n") != 10 || padded != output("10") {
		t.Errorf("got %s", padded)
	}
}

func TestAnEmptyVariableIsOneThatIsNotSet(t *testing.T) {
	for _, name := range []string{"JSON", "ADDR", "ORIGINS", "MAX_ROOMS", "HASH_EVERY", "REPORT_URL"} {
		t.Setenv("SAMETICK_"+name, "")
	}
	_, url := serve(t, cli.Options{}, "serve")
	connect(t, client.Options{URLs: []string{url}})
}

func TestAProgramsOwnMistakesAreNamed(t *testing.T) {
	noFiles := echoGame()
	noFiles.Files = nil
	for want, games := range map[string][]cli.Game{
		"has no game":         {},
		"and a New":           {{Name: "a"}},
		"a Name of its own":   {echoGame(), echoGame()},
		"both Files and Page": {noFiles},
	} {
		start(t, cli.Options{Games: games}, "run", "--inputs", "-", "--ticks", "1").wantFailure(1, want)
	}
}
