package physics

// A body that is slower than this at every point, in m/s, is at rest. An island sleeps after half a second of rest.
const restSpeed = 0.03

// Step advances the world by one tick.
func (w *World) Step() {
	w.events = w.events[:0]
	if !w.meter.spend((*costs)(w).Slots()/idlePerUnit) || !w.stirred() {
		return
	}
	for i := range w.bodies {
		b := &w.bodies[i]
		b.island, b.islandRest, b.firstJoint = i, b.rest, -1
		if b.kick != (Vec3{}) || b.spinKick != (Vec3{}) {
			b.velocity, b.spin, b.kick, b.spinKick = b.velocity.add(b.kick), b.spin.add(b.spinKick), Vec3{}, Vec3{}
			b.limit()
			b.derive(w.dt)
			w.tree.fitted = false
		}
	}
	w.linkJoints()
	if !w.meter.spend(w.subSteps*(len(w.bodies)+solveWork*len(w.joints))) || !w.findContacts() {
		return
	}
	w.findIslands()
	w.solver.solve(w)
	w.reportContacts()
	w.settle()
}

// stirred reports whether a step has anything to do.
func (w *World) stirred() bool {
	for i := range w.bodies {
		if w.bodies[i].awake {
			return true
		}
	}
	for i := range w.contacts {
		if c := &w.contacts[i]; !w.HasBody(c.a) || !w.HasBody(c.b) {
			return true
		}
	}
	return false
}

// limit keeps a dynamic body just inside the speeds that may be given.
func (b *body) limit() {
	b.velocity, b.spin = b.velocity.capped(maxSpeed-1e-3), b.spin.capped(maxSpin-1e-3)
}

func (b *body) dynamic() bool { return b.traits != nil && b.bodyType == Dynamic }
func (b *body) solved() bool  { return b.awake && b.bodyType == Dynamic }

func (w *World) root(slot int) *body {
	for w.bodies[slot].island != slot {
		b := &w.bodies[slot]
		b.island = w.bodies[b.island].island
		slot = b.island
	}
	return &w.bodies[slot]
}

// connect puts two dynamic bodies in one island, or lets another body that has moved disturb a dynamic one.
func (w *World) connect(first, second Body) {
	a, b := w.root(first.slot()), w.root(second.slot())
	switch {
	case a.dynamic() && b.dynamic():
		b.island, a.islandRest = a.island, min(a.islandRest, b.islandRest)
	case a.dynamic() && b.awake:
		a.islandRest = 0
	case b.dynamic() && a.awake:
		b.islandRest = 0
	}
}

func (w *World) sleepSteps() int { return w.tickRate / 2 }

// findIslands wakes or puts to sleep each group of bodies that lean on each other. It runs between finding contacts and
// solving them, so a sleeping body's contacts are exact for as long as it sleeps.
func (w *World) findIslands() {
	for i := range w.contacts {
		if c := &w.contacts[i]; !w.senses(c) {
			w.connect(c.a, c.b)
		}
	}
	for i := range w.joints {
		if j := &w.joints[i]; j.a != 0 {
			w.connect(j.a, j.b)
		}
	}
	for i := range w.bodies {
		b := &w.bodies[i]
		if !b.dynamic() {
			continue
		}
		awake := w.root(i).islandRest < w.sleepSteps()
		if b.awake && !awake {
			b.velocity, b.spin = Vec3{}, Vec3{}
			b.derive(w.dt)
		}
		b.awake = awake
	}
}

// settle ends the step for each body that took part.
func (w *World) settle() {
	for i := range w.bodies {
		b := &w.bodies[i]
		if !b.awake {
			continue
		}
		if b.bodyType == Dynamic {
			b.limit()
			w.holdBack(b)
			// What pushes overlapping bodies apart moves them, and leaves no velocity.
			speed := max(b.velocity.length(), b.moved.length()/w.dt) + float64(b.spin.length()*(b.reach+b.radius))
			if b.rest = min(b.rest+1, w.sleepSteps()); speed > restSpeed || w.noSleep {
				b.rest = 0
			}
		} else {
			b.awake = b.velocity != Vec3{} || b.spin != Vec3{}
		}
		b.center = b.center.lower(Vec3{maxPlace, maxPlace, maxPlace}).upper(Vec3{-maxPlace, -maxPlace, -maxPlace})
		b.moved, b.turned = Vec3{}, Vec3{}
		b.derive(w.dt)
	}
	w.tree.fitted = false
}

// holdBack keeps a fast body's centre from crossing a static surface. Contacts see to that unless the body was turned
// aside or struck within the step. It keeps its velocity, for the next step's contact to answer.
func (w *World) holdBack(b *body) {
	girth := b.radius + min(b.half.X, b.half.Y)
	if !w.planar {
		girth = min(girth, b.radius+b.half.Z)
	}
	distance := b.moved.length()
	if distance <= girth || b.sensor {
		return
	}
	var ray solid
	ray.place(b.center.sub(b.moved), Quat{W: 1})
	move := sweep{ray.center, b.moved.scale(1 / distance), distance}
	hit := w.firstHit(&ray, move, func(other *body) bool { return other.bodyType == Static && !other.sensor && w.collides(b, other) })
	if hit.Body != 0 {
		b.center = move.from.plus(move.way, max(0, hit.Distance-girth))
	}
}
