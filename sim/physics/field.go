package physics

import (
	"encoding/binary"
	"math"
	"strconv"
)

// bedrock is how far a heightfield is solid below its lowest sample, in metres.
const bedrock = 1

// field is a heightfield. It never changes, so copies of a world share it. Each cell is two triangles, which meet on
// the diagonal from (x+1, z) to (x, z+1). In a 2D world a cell is one segment, held as a triangle with two equal corners.
type field struct {
	columns, rows   int
	cell            float64
	heights         []byte // little-endian float32s, as they are encoded
	lowest, highest float64
}

func (c *checker) field(s *Shape) *field {
	f := &field{columns: c.integer("shape.columns", s.Columns, 2, maxSamples), lowest: math.Inf(1), highest: math.Inf(-1)}
	if c.planar {
		f.rows = c.integer("shape.rows", s.Rows, 1, 1)
	} else {
		f.rows = c.integer("shape.rows", s.Rows, 2, maxSamples)
	}
	f.cell = c.number("shape.cellSize", s.CellSize, minSize, maxSize)
	if c.err == nil && len(s.Heights) != f.columns*f.rows {
		c.refuse("shape.heights must hold columns × rows = %d numbers, got %d", f.columns*f.rows, len(s.Heights))
	}
	if c.err != nil {
		return f
	}
	f.heights = make([]byte, 0, 4*len(s.Heights))
	for i, height := range s.Heights {
		if !(math.Abs(height) <= maxSize) {
			c.number("shape.heights["+strconv.Itoa(i)+"]", height, -maxSize, maxSize)
			break
		}
		rounded := float32(height)
		f.heights = binary.LittleEndian.AppendUint32(f.heights, math.Float32bits(rounded))
		f.lowest, f.highest = min(f.lowest, float64(rounded)), max(f.highest, float64(rounded))
	}
	return f
}

func (f *field) height(column, row int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(f.heights[4*(row*f.columns+column):])))
}

func (f *field) corner(origin Vec3, column, row int) Vec3 {
	return origin.add(Vec3{float64(float64(column) * f.cell), f.height(column, row), float64(float64(row) * f.cell)})
}

func (f *field) bounds(origin Vec3) bounds {
	far := Vec3{float64(float64(f.columns-1) * f.cell), f.highest, float64(float64(f.rows-1) * f.cell)}
	return bounds{origin.add(Vec3{Y: f.lowest - bedrock}), origin.add(far)}
}

// triangle puts one in s. Its index is twice its cell's first sample's, plus 1 for the cell's far half.
func (f *field) triangle(s *solid, origin Vec3, index int) {
	column, row := (index>>1)%f.columns, (index>>1)/f.columns
	s.kind = Heightfield
	s.q = f.corner(origin, column+1, row)
	if f.rows == 1 {
		s.p, s.r = f.corner(origin, column, row), s.q
		s.u, s.v, s.w = s.q.sub(s.p).unit(), Vec3{Z: 1}, Vec3{Z: 1}
		s.normal = s.u.across()
		return
	}
	far := index & 1
	s.p, s.r = f.corner(origin, column+far, row+far), f.corner(origin, column, row+1)
	s.u, s.v, s.w = s.q.sub(s.p).unit(), s.r.sub(s.q).unit(), s.p.sub(s.r).unit()
	s.normal = s.u.cross(s.w).unit()
	if far == 1 {
		s.normal = s.normal.neg()
	}
}

// cellAt returns the cell that holds a distance from the first sample, or the nearest.
func (f *field) cellAt(distance float64, samples int) int {
	return int(max(0, min(float64(samples-2), math.Floor(distance/f.cell))))
}

// under returns the triangle at a point's x and z, and how far the point is above it. Outside the field it returns -1.
func (f *field) under(origin, point Vec3) (index int, above float64) {
	p := point.sub(origin)
	x, z := p.X/f.cell, p.Z/f.cell
	if !(x >= 0 && z >= 0 && x <= float64(f.columns-1) && z <= float64(f.rows-1)) {
		return -1, 0
	}
	column, row := f.cellAt(p.X, f.columns), f.cellAt(p.Z, f.rows)
	x, z = x-float64(column), z-float64(row)
	index = 2 * (row*f.columns + column)
	q, r := f.height(column+1, row), f.height(column, min(row+1, f.rows-1))
	if x+z > 1 && f.rows > 1 {
		h := f.height(column+1, row+1)
		return index + 1, p.Y - (h + float64((r-h)*(1-x)) + float64((q-h)*(1-z)))
	}
	h := f.height(column, row)
	return index, p.Y - (h + float64((q-h)*x) + float64((r-h)*z))
}

// gather lists the triangles that a box may meet as it moves by travel, a column at a time, and counts the cells that it
// looked at.
func (f *field) gather(found []int, origin Vec3, box *bounds, travel Vec3) (_ []int, cells int) {
	lo, hi := box.lo.sub(origin), box.hi.sub(origin)
	last := f.cellAt(hi.X+max(0, travel.X), f.columns)
	for column := f.cellAt(lo.X+min(0, travel.X), f.columns); column <= last; column++ {
		s := interval{0, 1}
		if !s.within(float64(float64(column)*f.cell)-hi.X, float64(float64(column+1)*f.cell)-lo.X, travel.X) {
			continue
		}
		from, to := travel.scale(s.from), travel.scale(s.to)
		bottom, lastRow := lo.Y+min(from.Y, to.Y), f.cellAt(hi.Z+max(from.Z, to.Z), f.rows)
		for row := f.cellAt(lo.Z+min(from.Z, to.Z), f.rows); row <= lastRow; row++ {
			cells++
			index := 2 * (row*f.columns + column)
			shared := max(f.height(column+1, row), f.height(column, min(row+1, f.rows-1)))
			if bottom <= max(shared, f.height(column, row)) {
				found = append(found, index)
			}
			if f.rows > 1 && bottom <= max(shared, f.height(column+1, row+1)) {
				found = append(found, index+1)
			}
		}
	}
	return found, cells
}

// exposed reports whether a triangle's edge or corner really faces along n. It does not if the ground beside it rises
// through the plane that touches it there: that is an inner edge, on which nothing may catch.
func (f *field) exposed(origin Vec3, s *solid, n Vec3) bool {
	lean := n.dot(s.normal)
	if lean > 1-1e-12 {
		return true
	}
	if lean < -1e-6 || n.Y < -1e-6 {
		return false
	}
	top := max(s.p.dot(n), s.q.dot(n), s.r.dot(n)) - float64(f.cell*1e-6)
	var sum Vec3
	count := 0.0
	for _, corner := range [...]Vec3{s.p, s.q, s.r} {
		if corner.dot(n) >= top {
			sum, count = sum.add(corner), count+1
		}
	}
	at := sum.scale(1 / count)
	downhill := Vec3{0, -1, 0}.plus(n, n.Y)
	if n.Y < 1e-3 {
		downhill = downhill.plus(n, 1e-3)
	}
	if downhill.dot(downhill) < 1e-12 {
		return true
	}
	step := downhill.unit().scale(f.cell * 0.01)
	return !f.covers(origin, at.add(step)) && (n.Y < 1e-3 || !f.covers(origin, at.sub(step)))
}

// covers reports whether a point is under the ground, by more than rounding.
func (f *field) covers(origin, point Vec3) bool {
	_, above := f.under(origin, point)
	return above < f.cell*-1e-5
}
