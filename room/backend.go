package room

import (
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
)

const (
	maxMetadata = 4 << 10
	maxReports  = 256 // in a tick
)

// Listing is what a room shows to those who look for one.
type Listing struct {
	// Locked says that it takes no new players.
	Locked   bool
	Metadata Data
}

// Listing is the room's, as of the last tick.
func (r *Room) Listing() Listing { return r.listing }

// Lock keeps new players out, or lets them in again. Those who hold a seat can
// still resume it, and spectators can still come.
func (ctx *Ctx) Lock(on bool) {
	ctx.room.checkWritable("lock")
	ctx.room.listing.Locked = on
}

// SetMetadata describes the room, in up to 4 KiB of plain data. Clients choose
// rooms by it, so it is public.
func (ctx *Ctx) SetMetadata(data any) {
	ctx.room.checkWritable("metadata")
	ctx.room.listing.Metadata = encodeWithin("metadata", data, maxMetadata)
}

// Report is something that a game told the studio's backend.
type Report struct {
	// Number counts the room's reports from 1.
	Number int
	Name   string
	Data   Data
}

// Report sends up to 64 KiB of plain data to the studio's backend, such as a
// match's result. The server delivers it, and tries again until that succeeds.
func (ctx *Ctx) Report(name string, data any) {
	r := ctx.room
	if r.checkWritable("report"); name == "" || len(name) > field.MaxName {
		refuseDataf("report: the name %.80q must be 1 to %d bytes long", name, field.MaxName)
	}
	if len(r.outcome.Reports) >= maxReports {
		refuseDataf("%w: report %q: this tick already has %d reports", ErrLimit, name, maxReports)
	}
	encoded := encodeWithin("report "+name, data, maxDocument)
	r.reports++
	r.outcome.Reports = append(r.outcome.Reports, Report{r.reports, name, encoded})
}

func encodeWithin(call string, data any, limit int) Data {
	encoded, err := (&value.Encoder{Public: true, Limit: limit}).Append(nil, data)
	if err != nil {
		refuseDataf("%s: %w", call, err)
	}
	return encoded
}
