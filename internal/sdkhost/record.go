package main

import (
	"slices"

	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/room"
)

// record is what a tick under rollback gave, for a test to hold its clients to.
type record struct {
	Hash       string              `json:"hash"`
	Events     []recordedEvent     `json:"events"`
	Faults     []string            `json:"faults"`
	Mismatches []rollback.Mismatch `json:"mismatches"`
}

type recordedEvent struct {
	Type string    `json:"type"`
	Data room.Data `json:"data"`
	To   []string  `json:"to"`
}

func (l *lockstep) record(out *room.Outcome) *record {
	r := &record{Mismatches: l.match.TakeMismatches()}
	var err error
	if r.Hash, err = l.match.Room().Hash(); err != nil {
		r.Faults = append(r.Faults, err.Error())
	}
	for _, e := range out.Events {
		r.Events = append(r.Events, recordedEvent{e.Type, slices.Clone(e.Data), slices.Clone(e.To)})
	}
	for _, fault := range out.Faults {
		r.Faults = append(r.Faults, fault.Error())
	}
	return r
}
