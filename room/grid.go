package room

import (
	"cmp"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/warm"
)

const (
	// fewEntities are quicker to test one by one than to look up.
	fewEntities = 32
	// The cells are made anew when, over so many ticks, they have been this many
	// times too wide or too narrow for the mean search.
	misfit       = 2
	reviewTicks  = 64
	minCell      = 1e-3
	maxCellIndex = 1 << 30
	// keptCells may be empty and stay, so that a steady tick allocates none.
	keptCells = 4096
	// Cells are made so many at a time, each with room for so many entities, so
	// that a step into a new one allocates nothing.
	cellBatch  = 64
	usualSpots = 8
)

// grid is the spatial index that Near, Sweep and visibility share: square cells on
// the x/y plane. It is built by the first search that has many entities to test.
// Results never depend on it, so it is no part of the room's state.
type grid struct {
	side float64 // of a cell; 0 until it is built
	// widths is the sum of those of the searches since the last review.
	widths   float64
	searches int
	cells    map[cellKey]*cell
	found    []*cell
	unused   []cell
	ahead    warm.Set
}

type cellKey struct{ x, y int32 }

type cell struct {
	key   cellKey
	spots []spot
}

// spot has what a search needs of an entity, so that it reads little memory, and in a row.
type spot struct {
	x, y, z float32
	// slot is the entity's, with its bits flipped unless it is visible to [Everyone].
	slot int32
}

func (t *table) entityAt(s *spot) *Entity { return t.bySlot[max(s.slot, ^s.slot)] }

func (s *spot) position() Vec3 { return vec(float64(s.x), float64(s.y), float64(s.z)) }

type box struct{ low, high Vec3 }

// around holds a path and a radius about it, with a margin for rounding.
func around(from, to Vec3, radius float64) box {
	const margin = 1e-6
	radius += float64(margin * (radius + size(from) + size(to)))
	return box{
		vec(min(from.X, to.X)-radius, min(from.Y, to.Y)-radius, min(from.Z, to.Z)-radius),
		vec(max(from.X, to.X)+radius, max(from.Y, to.Y)+radius, max(from.Z, to.Z)+radius),
	}
}

// size is no less than the length, and quicker to find.
func size(v Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

func (b *box) holds(p Vec3) bool {
	return p.X >= b.low.X && p.X <= b.high.X && p.Y >= b.low.Y && p.Y <= b.high.Y && p.Z >= b.low.Z && p.Z <= b.high.Z
}

func (g *grid) keyOf(p Vec3) cellKey {
	index := func(v float64) int32 {
		if v != v { // a write that the hook's end will undo
			return 0
		}
		return int32(min(max(math.Floor(v/g.side), -maxCellIndex), maxCellIndex))
	}
	return cellKey{index(p.X), index(p.Y)}
}

// file puts an entity where it now is, if the grid has been built.
func (t *table) file(e *Entity) {
	g := &t.grid
	if g.side == 0 {
		return
	}
	p := t.position(e)
	now := spot{float32(p.X), float32(p.Y), float32(p.Z), int32(e.slot)}
	if e.VisibleTo.scope != toEveryone {
		now.slot = ^now.slot
	}
	if e.cell != nil && e.cell.spots[e.spot] == now {
		return
	}
	if key := g.keyOf(p); e.cell == nil || e.cell.key != key {
		if t.unfile(e); g.cells[key] == nil {
			g.cells[key] = g.newCell(key)
		}
		e.cell = g.cells[key]
		e.spot, e.cell.spots = len(e.cell.spots), append(e.cell.spots, spot{})
	}
	e.cell.spots[e.spot] = now
}

func (g *grid) newCell(key cellKey) *cell {
	if len(g.unused) == 0 {
		g.unused = make([]cell, cellBatch)
		spots := make([]spot, cellBatch*usualSpots)
		for i := range g.unused {
			g.unused[i].spots = spots[i*usualSpots:][:0:usualSpots]
		}
	}
	c := &g.unused[0]
	c.key, g.unused = key, g.unused[1:]
	return c
}

func (t *table) unfile(e *Entity) {
	c := e.cell
	if c == nil {
		return
	}
	last := len(c.spots) - 1
	c.spots[e.spot] = c.spots[last]
	t.entityAt(&c.spots[e.spot]).spot = e.spot
	if c.spots, e.cell = c.spots[:last], nil; last == 0 && len(t.grid.cells) > keptCells+t.count {
		delete(t.grid.cells, c.key)
	}
}

// beginTick moves the projectiles on to a new tick, and now and then fits the cells to the searches.
func (t *table) beginTick(tick int) {
	g := &t.grid
	if t.tick = tick; g.side == 0 {
		return
	}
	if tick%reviewTicks == 0 && g.searches > 0 {
		if wanted := sideFor(g.widths / float64(g.searches)); wanted > g.side*misfit || wanted < g.side/misfit {
			t.build(wanted)
		}
		g.widths, g.searches = 0, 0
	}
	for e := t.lists[amongFlying].first; e != nil; e = e.links[amongFlying].next {
		t.file(e)
	}
}

// sideFor suits cells to searches of a width, which then read nine of them.
func sideFor(width float64) float64 { return min(max(width/2, minCell), math.MaxFloat32) }

func (t *table) build(side float64) {
	t.grid.side, t.grid.cells = side, make(map[cellKey]*cell, cellBatch)
	t.grid.found = slices.Grow(t.grid.found[:0], fewEntities)
	for e := t.lists[amongAll].first; e != nil; e = e.links[amongAll].next {
		e.cell = nil
		t.file(e)
	}
}

// cellsAround returns the cells that meet a box. They are good until the next call.
func (t *table) cellsAround(b box) []*cell {
	g, width := &t.grid, max(b.high.X-b.low.X, b.high.Y-b.low.Y)
	if g.widths, g.searches = g.widths+width, g.searches+1; g.side == 0 {
		t.build(sideFor(width))
	}
	for _, e := range t.touched { // the running hook may have moved them
		if !e.removed {
			t.file(e)
		}
	}
	g.found = g.found[:0]
	low, high := g.keyOf(b.low), g.keyOf(b.high)
	if (int64(high.x)-int64(low.x)+1)*(int64(high.y)-int64(low.y)+1) > int64(max(len(g.cells), fewEntities)) {
		for key, c := range g.cells {
			if key.x >= low.x && key.x <= high.x && key.y >= low.y && key.y <= high.y {
				g.found = append(g.found, c)
			}
		}
		slices.SortFunc(g.found, func(a, b *cell) int { return cmp.Or(cmp.Compare(a.key.x, b.key.x), cmp.Compare(a.key.y, b.key.y)) })
		return g.found
	}
	for x := low.x; x <= high.x; x++ {
		for y := low.y; y <= high.y; y++ {
			if c := g.cells[cellKey{x, y}]; c != nil {
				g.found = append(g.found, c)
			}
		}
	}
	return g.found
}

// cellsWithin returns the cells that meet a sphere, and has asked for their memory.
func (t *table) cellsWithin(centre Vec3, radius float64) []*cell {
	g, b := &t.grid, around(centre, centre, radius)
	cells, reach := t.cellsAround(b), b.high.X-centre.X
	gap := func(at float64, index int32) float64 {
		if index == maxCellIndex || index == -maxCellIndex { // these hold all that lies beyond
			return 0
		}
		low := float64(float64(index) * g.side)
		return max(0, low-at, at-low-g.side)
	}
	g.ahead.Reset()
	g.ahead.Reserve(cap(cells))
	for _, c := range cells {
		warm.Add(&g.ahead, c)
	}
	g.ahead.Fetch()
	g.ahead.Reset()
	cells = slices.DeleteFunc(cells, func(c *cell) bool {
		if to := (vec(gap(centre.X, c.key.x), gap(centre.Y, c.key.y), 0)); to.Dot(to) > reach*reach {
			return true
		}
		warm.AddSlice(&g.ahead, c.spots)
		return false
	})
	g.ahead.Fetch()
	return cells
}

// search visits each entity of some kinds, or of any, that may lie in a box, in
// no fixed order. Without a box it visits them all.
func (t *table) search(kinds []string, b *box, visit func(*Entity)) {
	every := len(kinds) == 0 || slices.Contains(kinds, "")
	candidates := t.count
	if !every {
		candidates = 0
		for _, kind := range kinds {
			if l := t.ofKind(kind); l != nil {
				candidates += l.count
			}
		}
	}
	walk := func(l *list, which int) {
		for e := l.first; e != nil; e = e.links[which].next {
			if b == nil || e.t0 > 0 || b.holds(e.Position()) {
				visit(e)
			}
		}
	}
	switch {
	case b != nil && candidates > fewEntities:
		for _, c := range t.cellsAround(*b) {
			for i := range c.spots {
				if s := &c.spots[i]; b.holds(s.position()) && (every || slices.Contains(kinds, t.entityAt(s).good.Kind)) {
					visit(t.entityAt(s))
				}
			}
		}
	case every:
		walk(&t.lists[amongAll], amongAll)
	default:
		for i, kind := range kinds {
			if l := t.ofKind(kind); l != nil && !slices.Contains(kinds[:i], kind) {
				walk(l, amongKind)
			}
		}
	}
}
