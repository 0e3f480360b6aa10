package kcc

import (
	"cmp"
	"math"
)

// gap is how far from a slope's end a body stops in 3D. In 2D it is 1.
const gap = 1.0 / 1024

// motion is what the 2D and the 3D controller share: one frame's way through a world's x and y.
type motion struct {
	world               *World
	frame               float64
	whole               bool // positions are integers
	stepHeight, maxRise float64
	fromX, fromY        float64
	x, y, vy            float64
	grounded            bool // as the frame began, until land
	events              Events
	wall                int // the side on which one was touched
	platform            *MovingPlatform
	// The highest surface that the fall meets, or -Inf, and what standing on it emits.
	ground      float64
	groundEvent Events
}

// ride lifts a body with the platform that it stands on, and returns how far that carries it in x.
func (m *motion) ride(platformID string) float64 {
	for i := range m.world.MovingPlatforms {
		p := &m.world.MovingPlatforms[i]
		if p.ID != platformID {
			continue
		}
		// A game that moves a body elsewhere need not clear its PlatformID.
		before, now := p.progress(m.frame-1), p.progress(m.frame)
		if was := p.after(before); m.y == was.Y && was.spans(m.x) {
			m.y, m.platform = p.after(now).Y, p
			m.events |= when(p.DYPerFrame == 0, PlatformRide, ElevatorRide)
			return float64(p.DXPerFrame * (now - before))
		}
	}
	return 0
}

// reach returns how far toward an x the bounds, the walls and the slopes let a body go, and notes what stopped it.
func (m *motion) reach(to float64) float64 {
	w, from := m.world, m.x
	bounded, left, right := clamp(to, w.MinX, w.MaxX), math.Inf(-1), math.Inf(1)
	for _, wall := range w.Walls {
		// A body's side is the one that it starts on. One that starts on the wall takes the side that it heads for.
		if from < wall || from == wall && (bounded < wall || wall+1 > w.MaxX) {
			right = min(right, wall-1)
		} else {
			left = max(left, wall+1)
		}
	}
	for i := range w.Slopes {
		switch s := &w.Slopes[i]; {
		case from < bounded && from <= s.MaxX && bounded >= s.MinX:
			right = min(right, m.stop(s, 1))
		case from > bounded && from >= s.MinX && bounded <= s.MaxX:
			left = max(left, m.stop(s, -1))
		}
	}
	x := bounded
	if x >= right || x <= left {
		if x >= right {
			m.wall, x = 1, right
		} else {
			m.wall, x = -1, left
		}
		if left > right {
			x = from
		}
		x = clamp(x, w.MinX, w.MaxX)
	}
	m.events |= when(x == bounded && x != to, Ledge, 0)
	return x
}

func (m *motion) rounded(x float64) float64 {
	if m.whole {
		return math.Floor(x)
	}
	return x
}

func (m *motion) heightOf(s *Slope, x float64) float64 {
	return s.BaseY + m.rounded(float64((clamp(x, s.MinX, s.MaxX)-s.MinX)*s.RisePerUnit))
}

// stop is where a slope stops a body that goes one way: at a high end, or where it is too steep. Otherwise it is
// infinitely far.
func (m *motion) stop(s *Slope, way float64) float64 {
	end, far := s.MinX, math.Inf(int(way))
	if way < 0 {
		end = s.MaxX
	}
	start, feet := m.x, m.y+max(0, m.vy)
	if (end-m.x)*way > 0 {
		start = end
		before := end - float64(way*gap)
		if m.whole {
			before = end - way
		}
		// Within this frame it may have climbed another slope on its way here.
		for i := range m.world.Slopes {
			if other := &m.world.Slopes[i]; other.MinX <= before && before <= other.MaxX {
				feet = max(feet, m.heightOf(other, end))
			}
		}
		if m.heightOf(s, end)-feet > m.stepHeight {
			return max(before*way, m.x*way) * way
		}
	}
	if s.RisePerUnit*way <= m.maxRise || m.heightOf(s, far) <= feet {
		return far
	}
	return max(m.rounded((s.MinX+(feet-s.BaseY)/s.RisePerUnit)*way), start*way) * way
}

// findGround finds the ground between a body's feet and where vy takes them, once it has moved in x.
func (m *motion) findGround(drop bool) {
	w, x := m.world, m.x
	top, bottom := max(m.y, m.fromY), m.y+m.vy
	ground, event := w.MinY, Events(0)
	for i := range w.Slopes {
		s := &w.Slopes[i]
		if max(x, m.fromX) < s.MinX || min(x, m.fromX) > s.MaxX {
			continue
		}
		// The feet follow a slope: up to whatever joins its top, and down without leaving it.
		height := m.heightOf(s, x)
		top = max(top, height)
		if m.grounded && m.vy <= 0 {
			bottom -= max(0, m.heightOf(s, m.fromX)-height)
		}
		if x >= s.MinX && x <= s.MaxX && height >= ground {
			ground, event = height, OnSlope
		}
	}
	for i := range w.Steps {
		s := &w.Steps[i]
		half, height := cmp.Or(s.HalfWidth, 1), s.BaseY+s.Height
		if x >= s.X-half && x <= s.X+half && s.Height <= m.stepHeight && height-m.stepHeight <= top && height >= ground {
			ground, event = height, OnStep
		}
	}
	dropped := math.Inf(-1)
	for _, p := range w.OneWayPlatforms {
		switch {
		case m.vy > 0 || !p.spans(x) || p.Y > top || p.Y < bottom || p.Y <= ground:
		case drop:
			dropped = max(dropped, p.Y)
		default:
			ground, event = p.Y, when(m.grounded && m.fromY == p.Y && p.spans(m.fromX), 0, OneWay)
		}
	}
	var platform *MovingPlatform
	for i := range w.MovingPlatforms {
		p := &w.MovingPlatforms[i]
		now := p.At(m.frame)
		if !now.spans(x) || now.Y < bottom || now.Y < ground || p.At(m.frame-1).Y > top {
			continue
		}
		if platform == nil || now.Y > ground || p == m.platform {
			ground, platform = now.Y, p
			event = when(p == m.platform, 0, when(p.DYPerFrame == 0, PlatformContact, ElevatorContact))
		}
	}
	m.events |= when(dropped > ground, OneWayDrop, 0)
	if ground < bottom {
		ground = math.Inf(-1)
	}
	m.ground, m.groundEvent, m.platform = ground, event, platform
}

// land ends the fall or the rise that would take a body to y, on its ground or under the ceiling.
func (m *motion) land(y float64) {
	// A slope only lifts a rising body, so that running uphill does not eat a jump.
	if m.grounded = m.ground > math.Inf(-1) && (m.vy <= 0 || m.platform != nil); m.grounded {
		m.y, m.vy = m.ground, 0
		m.events |= m.groundEvent
	} else {
		m.y, m.platform = max(y, m.ground), nil
	}
	if m.y > m.world.MaxY {
		m.y, m.vy = m.world.MaxY, min(m.vy, 0)
	}
	if m.wall != 0 {
		m.events |= when(!m.grounded && m.vy < 0, WallSlide, WallContact)
	}
}

func (m *motion) slideSide() int {
	if m.events.Has(WallSlide) {
		return m.wall
	}
	return 0
}
