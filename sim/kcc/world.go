package kcc

import (
	"cmp"
	"math"
)

// World is what a controller collides with. MinY is a floor, and MaxY a ceiling.
// For [Step2D] every number but a slope's rise must be an integer.
type World struct {
	MinX, MaxX, MinY, MaxY float64
	// MinZ and MaxZ are for [Step3D]. All else in the world runs its full depth.
	MinZ, MaxZ float64
	// Walls are the x of each wall, which has the world's full height. A body stays 1 unit from it.
	Walls           []float64
	Slopes          []Slope
	Steps           []Step
	MovingPlatforms []MovingPlatform
	OneWayPlatforms []Platform
}

// Slope is ground that is solid all the way down. An end higher than StepHeight is a wall.
type Slope struct {
	ID         string
	MinX, MaxX float64
	// BaseY is the height at MinX.
	BaseY float64
	// RisePerUnit is negative for a fall toward +x. In 2D, each height is rounded down.
	RisePerUnit float64
}

// Step is a low ledge that a body walks up. One higher than StepHeight is ignored.
type Step struct {
	ID        string
	X, Height float64
	BaseY     float64 // what it stands on
	HalfWidth float64 // 1 by default
}

// Platform is a surface that holds a body from above.
type Platform struct {
	ID            string
	MinX, MaxX, Y float64
}

// MovingPlatform carries a body that stands on it. Its place is that of frame 0, and it needs an ID of its own.
type MovingPlatform struct {
	ID                     string
	MinX, MaxX, Y          float64
	DXPerFrame, DYPerFrame float64
	// It turns back after TravelFrames, unless that is 0, and rests for WaitFrames at each end.
	TravelFrames, WaitFrames int
}

// At is where the platform is after the step of a frame. A fractional frame gives the place in between.
func (p *MovingPlatform) At(frame float64) Platform { return p.after(p.progress(frame)) }

func (p *MovingPlatform) after(frames float64) Platform {
	dx := float64(p.DXPerFrame * frames)
	return Platform{p.ID, p.MinX + dx, p.MaxX + dx, p.Y + float64(p.DYPerFrame*frames)}
}

// progress is how many frames' travel the platform is from its start.
func (p *MovingPlatform) progress(frame float64) float64 {
	if p.TravelFrames == 0 {
		return frame
	}
	travel := float64(p.TravelFrames)
	leg := travel + float64(p.WaitFrames)
	var phase float64
	if whole := int64(frame); fits(frame, true) { // the same remainder, many times faster
		phase = float64(whole % int64(leg+leg))
	} else {
		phase = math.Mod(frame, leg+leg)
	}
	if phase < 0 {
		phase += float64(leg + leg)
	}
	if phase > leg {
		return max(0, travel-(phase-leg))
	}
	return min(phase, travel)
}

func (p Platform) spans(x float64) bool { return x >= p.MinX && x <= p.MaxX }

// checkBounds lets those of a mover that is not whole be infinite.
func checkBounds(of, axis string, low, high float64, whole bool) {
	if low <= high && fits(low, whole) && fits(high, whole) {
		return
	}
	if !fits(low, whole) && (whole || !math.IsInf(low, -1)) {
		named(of+".min"+axis).refuseNumber(low, whole)
	}
	if !fits(high, whole) && (whole || !math.IsInf(high, 1)) {
		named(of+".max"+axis).refuseNumber(high, whole)
	}
	if high < low {
		named(of+".max"+axis).refuse("at least min"+axis, high)
	}
}

func (w *World) check(whole bool) {
	checkBounds("KCC world", "X", w.MinX, w.MaxX, whole)
	checkBounds("KCC world", "Y", w.MinY, w.MaxY, whole)
	for i, x := range w.Walls {
		subject{"world.walls", i, ""}.number(x, whole)
	}
	for i := range w.Slopes {
		s, at := &w.Slopes[i], subject{list: "world.slopes", index: i}
		at.span(s.MinX, s.MaxX, whole)
		at.dot(".baseY").number(s.BaseY, whole)
		at.dot(".risePerUnit").number(s.RisePerUnit, false)
	}
	for i := range w.Steps {
		s, at := &w.Steps[i], subject{list: "world.steps", index: i}
		at.dot(".x").number(s.X, whole)
		at.dot(".baseY").number(s.BaseY, whole)
		at.dot(".height").size(s.Height, whole)
		at.dot(".halfWidth").size(cmp.Or(s.HalfWidth, 1), whole)
	}
	for i := range w.MovingPlatforms {
		p, at := &w.MovingPlatforms[i], subject{list: "world.movingPlatforms", index: i}
		if p.ID == "" {
			panic(Error(at.dot(".id").String() + ` must be a name, got ""`))
		}
		at.span(p.MinX, p.MaxX, whole)
		at.dot(".y").number(p.Y, whole)
		at.dot(".dxPerFrame").number(p.DXPerFrame, whole)
		at.dot(".dyPerFrame").number(p.DYPerFrame, whole)
		at.dot(".travelFrames").count(p.TravelFrames, 0)
		at.dot(".waitFrames").count(p.WaitFrames, 0)
	}
	for i := range w.OneWayPlatforms {
		p, at := &w.OneWayPlatforms[i], subject{list: "world.oneWayPlatforms", index: i}
		at.span(p.MinX, p.MaxX, whole)
		at.dot(".y").number(p.Y, whole)
	}
}

func (s subject) span(minX, maxX float64, whole bool) {
	if s.dot(".minX").number(minX, whole) >= s.dot(".maxX").number(maxX, whole) {
		s.dot(".maxX").refuse("above minX", maxX)
	}
}

func (s subject) size(x float64, whole bool) float64 {
	if s.number(x, whole) <= 0 {
		s.refuse("above 0", x)
	}
	return x
}
