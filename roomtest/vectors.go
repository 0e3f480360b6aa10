package roomtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

// updateVariable, when set, has Vectors write its file again.
const updateVariable = "SAMETICK_UPDATE_VECTORS"

// Vectors records what a game's own step does, so that checkStep, from
// "sametick/test", can hold the step's TypeScript twin to the same bits.
//
// It plays seeded runs of inputs in a room of the config, in which the step follows
// the preset. They start from a blank body, and from each of those given, which
// [room.Config.Blank] helps to make. Give one for each state that inputs alone do
// not reach, such as being slowed or beside a wall.
//
// It writes the file at path if that is missing, or if SAMETICK_UPDATE_VECTORS is
// set. Otherwise it fails the test unless the file is up to date.
func Vectors(t T, path string, config room.Config, step func(body *room.Fields, input room.Input, dt float64, world *collide.World), bodies ...room.Fields) {
	t.Helper()
	text, err := vectorsOf(config, step, bodies)
	if err == nil {
		err = holdFile(t, path, text)
	}
	if err != nil {
		t.Fatalf("roomtest: %v", err)
	}
}

func holdFile(t T, path string, text []byte) error {
	const fileMode, folderMode = 0o644, 0o755
	held, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || os.Getenv(updateVariable) != "" {
		t.Logf("roomtest: writing %s", path)
		return errors.Join(os.MkdirAll(filepath.Dir(path), folderMode), os.WriteFile(path, text, fileMode))
	}
	if err != nil {
		return err
	}
	// A formatter, or a checkout that changes line ends, leaves it up to date.
	var was, now bytes.Buffer
	if json.Compact(&was, held) != nil || json.Compact(&now, text) != nil || !bytes.Equal(was.Bytes(), now.Bytes()) {
		return fmt.Errorf("%s is out of date. If the step or the config was meant to change, run this test with %s=1, and then mend the twin",
			path, updateVariable)
	}
	return nil
}

// vectorsOf returns the file, with a line for each input. docs/sdk.md has the format.
func vectorsOf(config room.Config, step stepFunc, bodies []room.Fields) ([]byte, error) {
	blank, input, err := config.Blank()
	if err != nil {
		return nil, err
	}
	r, err := room.New(&stepper{config: config}, room.Header{})
	if err != nil {
		return nil, err
	}
	config = r.Config()
	schema := field.Schema{}
	if added := field.CustomOf(&blank.X).Schema; added != nil {
		schema = *added
	}
	var runs [][]byte
	for i, body := range append([]room.Fields{blank}, bodies...) {
		origin := "a blank body"
		if i > 0 {
			origin = fmt.Sprintf("given body %d", i)
		}
		for _, run := range runsOf(input, len(schema.Axes), config.TickHz, uint64(i)) {
			run.name += ", from " + origin
			text, err := record(&stepper{config, step, body}, run)
			if err != nil {
				return nil, fmt.Errorf("run %q: %w", run.name, err)
			}
			runs = append(runs, text)
		}
	}
	head := map[string]any{"tickHz": config.TickHz, "preset": config.Preset.Name, "params": config.Preset.Params, "fields": schema.Fields, "axes": schema.Axes}
	if config.World != nil {
		head["world"] = config.World
	}
	return append(withList(head, "runs", runs), '\n'), nil
}

type stepFunc = func(body *room.Fields, input room.Input, dt float64, world *collide.World)

// stepper is a game of one body and a step.
type stepper struct {
	config room.Config `json:"-"`
	step   stepFunc    `json:"-"`
	start  room.Fields `json:"-"`
}

func (g *stepper) Config() room.Config { return g.config }

func (g *stepper) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.start.Owner = p.ID
	ctx.Entities.Spawn(p.ID, g.start)
}

func (g *stepper) OnInput(ctx *room.Ctx, p *room.Player, input room.Input) {
	g.step(&ctx.Entities.Get(p.ID).Fields, input, ctx.DT, ctx.World)
}

// record plays a run. Each of its lines has what changed of the input, and then of the body.
func record(game *stepper, run inputRun) ([]byte, error) {
	const player = "p1"
	r, err := room.New(game, room.Header{})
	if err != nil {
		return nil, err
	}
	if faults := r.Step(&room.Frame{Joins: []room.Join{{ID: player}}}).Faults; len(faults) > 0 {
		return nil, faults[0]
	}
	start := r.Entities()[0]
	input, body := inputBits(room.Input{}, game.config.Inputs), bodyBits(&start.Fields)
	head := map[string]any{"name": run.name, "seq": run.inputs[0].Seq, "id": player, "kind": start.Kind, "data": start.Data, "body": body}
	var lines [][]byte
	for i, next := range run.inputs {
		if faults := r.Step(&room.Frame{Turns: []room.Turn{{Player: player, Inputs: []room.Input{next}}}}).Faults; len(faults) > 0 {
			return nil, fmt.Errorf("input %d: %w", i+1, faults[0])
		}
		nextInput, nextBody := inputBits(next, game.config.Inputs), bodyBits(&r.Entities()[0].Fields)
		lines = append(lines, jsonOf([]numbers{nextInput.since(input), nextBody.since(body)}))
		input, body = nextInput, nextBody
	}
	return withList(head, "steps", lines), nil
}

// numbers are by name. A float32 is its bits in hex, which no JSON reader can round.
type numbers map[string]any

func hexOf(word uint32) string { return fmt.Sprintf("%08x", word) }

func (n numbers) since(before numbers) numbers {
	changed := maps.Clone(n)
	maps.DeleteFunc(changed, func(name string, v any) bool { return before[name] == v })
	return changed
}

func inputBits(in room.Input, axes []string) numbers {
	bits := func(v float32) string { return hexOf(math.Float32bits(v)) }
	n := numbers{"moveX": bits(in.MoveX), "moveY": bits(in.MoveY), "moveZ": bits(in.MoveZ), "yaw": bits(in.Yaw), "pitch": bits(in.Pitch), "buttons": in.Buttons}
	for i, name := range axes {
		n[name] = bits(in.Axes[i])
	}
	return n
}

func bodyBits(body *room.Fields) numbers {
	n, custom := numbers{}, field.CustomOf(&body.X)
	for i, word := range field.Of(&body.X) {
		if n[field.Table[i].Name] = word; field.Table[i].Unit != field.Bits {
			n[field.Table[i].Name] = hexOf(word)
		}
	}
	for i, word := range custom.Used() {
		spec := custom.Schema.Fields[i]
		if n[spec.Name] = int32(word); !spec.Int {
			n[spec.Name] = hexOf(word)
		}
	}
	return n
}

func jsonOf(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // strings, integers, and the parameters that a room has taken
	}
	return text
}

// withList writes an object and one more member, a list with an item on each line.
func withList(head map[string]any, name string, items [][]byte) []byte {
	return fmt.Appendf(bytes.TrimSuffix(jsonOf(head), []byte("}")), ",%q:[\n%s\n]}", name, bytes.Join(items, []byte(",\n")))
}
