package cli_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sametick/sametick/cli"
)

const sample = `{"tick": 2, "player": "zoé", "moveX": 1, "buttons": 5}
{"tick": 3, "player": "zoé", "command": "say", "data": {"to": [1, true]}}
{"tick": 4, "player": "a", "command": "wave"}
{"tick": 4, "player": "zoé", "moveX": -7}
{"tick": 6, "player": "zoé", "leave": true}
`

func run(t *testing.T, inputs string, args ...string) *command {
	return start(t, cli.Options{Stdin: strings.NewReader(inputs)}, append([]string{"run", "--inputs", "-", "--ticks", "7"}, args...)...)
}

func (c *command) output() string {
	c.t.Helper()
	if status := c.wait(); status != 0 {
		c.t.Fatalf("the status is %d: %s", status, &c.log)
	}
	return c.out.String()
}

func TestRunHoldsAnInputUntilTheNextAndPrintsEveryTick(t *testing.T) {
	want := []string{
		`1 [] []`,
		`2 [{zoé}] [{input ["zoé",1,1,5]}]`,
		`3 [{zoé}] [{input ["zoé",2,1,5]} {command ["zoé","say",{"to":[1,true]}]}]`,
		`4 [{a} {zoé}] [{input ["zoé",3,-1,0]} {command ["a","wave",null]}]`,
		`5 [{a} {zoé}] [{input ["zoé",4,-1,0]}]`,
		`6 [{a}] [{leave ["zoé","left"]}]`,
		`7 [{a}] []`,
	}
	var got []string
	output := run(t, sample).output()
	for text := range strings.Lines(output) {
		var line struct {
			Tick     int
			Entities []struct{ ID string }
			Events   []struct {
				Type string
				Data json.RawMessage
			}
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprintf("%d %s %s", line.Tick, line.Entities, line.Events))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	wantParts(t, output, `{"tick":1,"hash":"`, `"entities":[],"events":[],"shared":{}}`)
}

func TestTheSeedDecidesARun(t *testing.T) {
	first := run(t, sample, "--seed", "1").output()
	if again, other := run(t, sample, "--seed", "1").output(), run(t, sample, "--seed", "2").output(); again != first || other == first {
		t.Errorf("seed 1 gave\n%s\nthen\n%s\nand seed 2\n%s", first, again, other)
	}
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	const mark = "\ufeff"
	wide := func(order binary.AppendByteOrder, text string) string {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune(mark + text)) {
			encoded = order.AppendUint16(encoded, unit)
		}
		return string(encoded)
	}
	windows, want := strings.ReplaceAll(sample, "\n", "\r\n"), run(t, sample).output()
	for name, text := range map[string]string{
		"a mark":              mark + sample,
		"a mark on each line": strings.ReplaceAll(sample, "\n", "\n"+mark),
		"UTF-16LE":            wide(binary.LittleEndian, windows),
		"UTF-16BE":            wide(binary.BigEndian, sample),
		"CRLF":                windows,
		"CR":                  strings.ReplaceAll(sample, "\n", "\r"),
		"blank lines":         "\n" + strings.ReplaceAll(sample, "\n", "\n \t\n\n"),
		"no last newline":     strings.TrimSpace(sample),
		"a decimal point":     strings.Replace(sample, `"tick": 2`, `"tick": 2.0`, 1),
	} {
		path := writeFile(t, "mes entrées.jsonl", text)
		if got := start(t, cli.Options{}, "run", "echo", "--inputs", path, "--ticks", "7").output(); got != want {
			t.Errorf("with %s:\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestABadLineIsNamedBeforeAnyTickIsPrinted(t *testing.T) {
	// These are lines 1 to 3 of each file. The bad ones lie beyond the ticks that are run.
	const good = "{\"tick\":1,\"player\":\"a\"}\r\n\r\n{\"tick\":9,\"player\":\"b\"}\r\n"
	line := func(rest string) string { return `{"tick":10,"player":"a",` + rest + "}\n" }
	data := func(text string) string { return line(`"command":"c","data":` + text) }
	text := func(length int) string { return `"` + strings.Repeat("x", length) + `"` }
	for _, c := range []struct{ lines, want string }{
		{line(`"movex":1`), `4: unknown key "movex"; did you mean "moveX"?`},
		{line(`"moveX":"1"`), `4: "moveX" is "1"; it must be a finite number`},
		{line(`"yaw":null`), `4: "yaw" is null`},
		{line(`"yaw":1,"yaw":2`), `4: "yaw" is given twice`},
		{line(`"buttons":1.5`), `4: "buttons" is 1.5; it must be a whole number`},
		{line(`"buttons":16777216`), `4: "buttons" is 16777216; it must be from 0 to 16777215`},
		{line(`"leave":1`), `4: "leave" is 1; it must be true or false`},
		{line(`"data":1`), `4: the line has "data" and no "command"`},
		{line(`"command":"c","moveX":1`), "4: a line is one input, one command or one leave"},
		{line(`"leave":true,"moveX":1`), "4: a line is one input, one command or one leave"},
		{`{"tick":10,"player":7}`, `4: "player" is 7; it must be a string`},
		{`{"tick":10}`, `4: the line has no "player"`},
		{`{"tick":10,"player":` + text(65) + `}`, `4: "player" is 65 bytes long`},
		{`{"player":"a"}`, `4: the line has no "tick"`},
		{`{"tick":0,"player":"a"}`, `4: "tick" is 0; ticks count from 1`},
		{`{"tick":8,"player":"a"}`, "4: tick 8 comes after tick 9"},
		{line(`"leave":true`) + line(`"moveX":1`), `5: player "a" left at tick 10`},
		{`{"tick":10,"player":"c","leave":true}`, `4: player "c" leaves at tick 10, and has not joined`},
		{data("1") + line(`"leave":true`), `5: player "a" leaves at tick 10, before their command`},
		{`{"tick":10,"player":"c"}` + "\n" + `{"tick":10,"player":"d"}`, "5: this player finds all 3 seats taken"},
		{line(`"command":"$status"`), `4: command "$status" is refused: its name`},
		{data(text(4097)), `4: command "c" is refused: its data is longer than 4 KiB`},
		{data(strings.Repeat("[", 33) + strings.Repeat("]", 33)), `4: "data" must hold finite numbers, and be nested at most 32 deep`},
		{strings.Repeat(data("1"), 61), `64: command "c" is refused: a player may send 60 commands`},
		{strings.Repeat(data(text(3000)), 3), `6: command "c" is refused: a player may send 60 commands and 8 KiB`},
		{data(text(1 << 20)), "4: the line is longer than"},
		{`{"tick":10,"player":"a"`, "4: bad JSON: the object has no closing }"},
		{`{"tick":10,"player":"a",}`, "4: bad JSON"},
		{`{"tick":10,"player":"a"} {}`, `4: bad JSON: "{}" follows the object`},
		{"[1]", `4: "[1]" is not a JSON object`},
		{"{\"tick\":10,\"player\":\"zo\xe9\"}", "4: the line is not UTF-8"},
		{line("\"moveX\":\"\u009b2J\""), `4: "moveX" is "\u009b2J"`},
	} {
		path := writeFile(t, "in.jsonl", good+c.lines)
		start(t, cli.Options{}, "run", "--inputs", path, "--ticks", "2").wantFailure(1, path+":"+c.want)
	}
}

func TestAnUnreadableInputFileIsNamed(t *testing.T) {
	for _, path := range []string{t.TempDir(), t.TempDir() + "-gone.jsonl"} {
		start(t, cli.Options{}, "run", "--inputs", path, "--ticks", "1").wantFailure(1, "--inputs must", path)
	}
}

func TestASeatIsFreeOnTheTickThatItIsLeft(t *testing.T) {
	output := run(t, `{"tick":1,"player":"a"}
		{"tick":1,"player":"b"}
		{"tick":1,"player":"c"}
		{"tick":2,"player":"d"}
		{"tick":2,"player":"a","leave":true}`).output()
	wantParts(t, output, `["d",6,0,0]`)
}

func TestCommandsAtTheAllowedRateAllRun(t *testing.T) {
	const ticks, aTick = 150, 2
	var inputs strings.Builder
	for i := range ticks * aTick {
		fmt.Fprintln(&inputs, `{"player":"a","command":"c","tick":`, i/aTick+1, "}")
	}
	if got := strings.Count(run(t, inputs.String(), "--ticks", fmt.Sprint(ticks)).output(), `"command"`); got != ticks*aTick {
		t.Errorf("%d commands ran; want %d", got, ticks*aTick)
	}
}

func TestAFaultEndsARunWithItsSourceLine(t *testing.T) {
	c := run(t, `{"tick":3,"player":"a","command":"panic"}`)
	if status, ticks := c.wait(), strings.Count(c.out.String(), "\n"); status != 1 || ticks != 3 {
		t.Errorf("the status is %d after %d ticks; want 1 after 3", status, ticks)
	}
	wantParts(t, c.log.String(), "rig_test.go:", "fault in OnCommand at tick 3: as asked")
}

func TestARunEndsWhenItsRoomCloses(t *testing.T) {
	c := run(t, `{"tick":3,"player":"a","command":"close"}`)
	if ticks := strings.Count(c.output(), "\n"); ticks != 3 {
		t.Errorf("%d ticks were printed; want 3", ticks)
	}
	wantParts(t, c.log.String(), "the room closed")
}

func FuzzInputFile(f *testing.F) {
	f.Add(`{"tick":1,"player":"a","moveX":1,"yaw":1e300,"buttons":3}` + "\r\n" + `{"tick":3,"player":"a","leave":true}`)
	f.Add("\ufeff" + `{"tick":1,"player":"a","command":"say","data":{"to":[1,null,"é"]}}` + "\r" + `{"tick":2,"message":"m","data":1}`)
	f.Add("\xff\xfe{\x00}\x00")
	namesALine := regexp.MustCompile(`^game: standard input:\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		c := start(t, cli.Options{Stdin: strings.NewReader(text)}, "run", "--inputs", "-", "--ticks", "3")
		// Once a tick is printed the file was taken, and only the game can fail the run.
		if status := c.wait(); c.out.String() == "" && (status != 1 || !namesALine.MatchString(c.log.String())) {
			t.Errorf("the status is %d, with no tick and no line named: %s", status, &c.log)
		}
		for line := range strings.Lines(c.out.String()) {
			if !json.Valid([]byte(line)) {
				t.Errorf("it printed %q", line)
			}
		}
	})
}
