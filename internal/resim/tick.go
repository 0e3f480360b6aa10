package resim

import (
	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// Tick is what a tick was given and what it left. It shares no memory with its room.
type Tick struct {
	Number   int
	Frame    *room.Frame
	Snapshot []byte
	// Output is its events, effects and reports, or nil if it had none.
	Output []byte
}

// Observe reads a room that has just stepped. With no frame and no outcome, it reads one that has just opened.
// [Explain] takes its error.
func Observe(r *room.Room, frame *room.Frame, out *room.Outcome) (t Tick, err error) {
	t.Number = r.Tick()
	if frame != nil {
		if t.Frame, err = copyOf(frame); err != nil {
			return t, err
		}
	}
	if t.Snapshot, err = r.Snapshot(); err == nil && out != nil {
		t.Output, err = outputOf(out)
	}
	return t, err
}

func outputOf(out *room.Outcome) ([]byte, error) {
	reports := out.Reports
	if out.Tick == 1 { // they include Init's, which a restore does not make again
		reports = nil
	}
	if len(out.Events)+len(reports) == 0 {
		return nil, nil
	}
	return encodeOutput(out.Events, reports)
}

func copyOf(frame *room.Frame) (*room.Frame, error) {
	encoded, err := new(frames.Encoder).Encode(frame)
	if err != nil {
		return nil, err
	}
	return new(frames.Decoder).Decode(encoded)
}

// encodeOutput has the shape of a snapshot, so that the same diff names its parts.
func encodeOutput(events []room.Event, reports []room.Report) ([]byte, error) {
	type told struct {
		Name, Source string
		Data         room.Data
		To           []string
	}
	lists := struct{ Events, Reports []told }{[]told{}, []told{}}
	for _, e := range events {
		lists.Events = append(lists.Events, told{e.Type, e.Source, e.Data, e.To})
	}
	for _, report := range reports {
		lists.Reports = append(lists.Reports, told{Name: report.Name, Data: report.Data})
	}
	if encoded, err := room.DataOf(lists); err == nil {
		return encoded, nil
	}
	// Data that is nested as deep as it may be has no room for the lists, and stays bytes.
	return (&value.Encoder{State: true}).Append(nil, lists)
}
