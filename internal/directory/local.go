// Package directory is the one directory of a server's rooms and of its relay games'
// lobbies: who has which id, code and key, and what a browser shows of each.
//
// An [Entry] is plain data with one writer, the node that it lives on, and
// entries are ordered by what they hold. So any directory that is given the same
// entries has the same pages and cursors.
//
// Each node keeps its own entries in a [Local]. Several nodes find each other, and each other's names, in a [Shared].
package directory

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Kind tells rooms from lobbies.
type Kind string

// The kinds of entry.
const (
	Room  Kind = "room"
	Lobby Kind = "lobby"
)

// Entry is one room or lobby.
type Entry struct {
	Kind Kind
	// Game is a room's game, or a lobby's namespace.
	Game string
	// ID and Code are unique among the ids and codes of its kind, whatever their case.
	ID, Code string
	// Key, if set, is unique in its game.
	Key string
	// Opened is in microseconds of Unix time. Claim moves it on to just after the
	// game's newest entry if it has to, so that it is also a cursor.
	Opened int64
	// Unlisted entries are found only by their ids, codes and keys.
	Unlisted          bool
	Players, Capacity int
	// Details are whatever else its kind tells of it, as JSON. Nobody may change their bytes.
	Details []byte
}

// scoped is a name that is unique within a kind, or within one of its games.
type scoped struct {
	kind       Kind
	game, name string
}

func named(kind Kind, name string) scoped { return scoped{kind: kind, name: strings.ToUpper(name)} }

func (e *Entry) shelf() scoped { return scoped{kind: e.Kind, game: e.Game} }
func (e *Entry) key() scoped   { return scoped{e.Kind, e.Game, e.Key} }

// Local holds entries in memory. Its user does the locking.
type Local struct {
	byName, byKey map[scoped]*Entry
	byGame        map[scoped][]*Entry // oldest first
}

// NewLocal returns an empty one.
func NewLocal() *Local {
	return &Local{byName: map[scoped]*Entry{}, byKey: map[scoped]*Entry{}, byGame: map[scoped][]*Entry{}}
}

// Claim adds an entry. If its id, its code or its key is taken, it changes nothing and is not ok.
func (d *Local) Claim(e Entry) (ok bool) {
	id, code := named(e.Kind, e.ID), named(e.Kind, e.Code)
	if d.byName[id] != nil || d.byName[code] != nil || d.byKey[e.key()] != nil {
		return false
	}
	shelf := d.byGame[e.shelf()]
	if len(shelf) > 0 {
		e.Opened = max(e.Opened, shelf[len(shelf)-1].Opened+1)
	}
	d.byName[id], d.byName[code], d.byGame[e.shelf()] = &e, &e, append(shelf, &e)
	if e.Key != "" {
		d.byKey[e.key()] = &e
	}
	return true
}

// Renew notes how many play in an entry now.
func (d *Local) Renew(kind Kind, id string, players int) {
	if e := d.byName[named(kind, id)]; e != nil {
		e.Players = players
	}
}

// Release removes an entry, and frees its names.
func (d *Local) Release(kind Kind, id string) {
	e := d.byName[named(kind, id)]
	if e == nil {
		return
	}
	delete(d.byName, named(kind, e.ID))
	delete(d.byName, named(kind, e.Code))
	delete(d.byKey, e.key())
	shelf := d.byGame[e.shelf()]
	at, _ := slices.BinarySearchFunc(shelf, e.Opened, openedAt)
	if d.byGame[e.shelf()] = slices.Delete(shelf, at, at+1); len(shelf) == 1 {
		delete(d.byGame, e.shelf())
	}
}

func openedAt(e *Entry, at int64) int { return cmp.Compare(e.Opened, at) }

// Find looks an entry up by its id or its code.
func (d *Local) Find(kind Kind, name string) (Entry, bool) {
	return copyOf(d.byName[named(kind, name)])
}

// Keyed looks an entry up by its key.
func (d *Local) Keyed(kind Kind, game, key string) (Entry, bool) {
	return copyOf(d.byKey[scoped{kind, game, key}])
}

func copyOf(e *Entry) (Entry, bool) {
	if e == nil {
		return Entry{}, false
	}
	return *e, true
}

// After gives a game's entries that were opened after a time, the oldest first and the
// unlisted among them. The directory must not gain or lose any meanwhile.
func (d *Local) After(kind Kind, game string, opened int64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		shelf := d.byGame[scoped{kind: kind, game: game}]
		at, found := slices.BinarySearchFunc(shelf, opened, openedAt)
		if found {
			at++
		}
		for _, e := range shelf[at:] {
			if !yield(*e) {
				return
			}
		}
	}
}

// All returns every entry of a kind, the oldest first.
func (d *Local) All(kind Kind) (entries []Entry) {
	for name, shelf := range d.byGame {
		for _, e := range shelf {
			if name.kind == kind {
				entries = append(entries, *e)
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Opened, b.Opened), cmp.Compare(a.ID, b.ID)) })
	return entries
}
