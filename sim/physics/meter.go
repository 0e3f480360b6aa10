package physics

import (
	"unsafe"

	"github.com/sametick/sametick/internal/metered"
)

// The tariffs, in units of work. They follow from the state alone, so a restored world is charged the same.
const (
	idlePerUnit  = 8  // the bodies, joints and contacts that are only looked at
	namesPerUnit = 16 // the ids that a body's is compared with
	pairWork     = 4  // of testing two solids
	castWork     = 8  // of moving one up to another
	solveWork    = 3  // of a contact or a joint, in each sub-step
)

type meter struct{ work, most int }

// costs is a World as the host of a script sees it.
type costs World

func init() { metered.Of = func(world any) metered.World { return (*costs)(world.(*World)) } }

func (w *costs) Meter(most int) { w.meter = meter{most: most} }

func (w *costs) Work() int { return w.meter.work }

func (w *costs) Slots() int { return len(w.bodies) + len(w.joints) + len(w.contacts) }

// spend counts work, and reports whether there may be more.
func (m *meter) spend(work int) bool {
	m.work += work
	return m.most == 0 || m.work <= m.most
}

func (w *costs) Footprint() int {
	const idEntry = 48
	size := int(unsafe.Sizeof(*w)) + held(w.bodies) + held(w.joints) + held(w.contacts) + held(w.previous) + held(w.events) +
		held(w.triangles) + held(w.tree.nodes) + held(w.solver.constraints) + held(w.solver.rows) + len(w.ids)*(int(unsafe.Sizeof(traits{}))+idEntry)
	for i := range w.bodies {
		if b := &w.bodies[i]; b.kind == Heightfield {
			size += len(b.field.heights)
		}
	}
	return size
}

func held[T any](items []T) int {
	var item T
	return cap(items) * int(unsafe.Sizeof(item))
}

// gather lists a heightfield's triangles that a moving box may meet, or none if the meter cannot pay for them.
func (w *World) gather(ground *body, box *bounds, travel Vec3, each int) []int {
	if !w.meter.spend(0) {
		return nil
	}
	var cells int
	if w.triangles, cells = ground.field.gather(w.triangles[:0], ground.center, box, travel); !w.meter.spend(cells/idlePerUnit + each*len(w.triangles)) {
		return nil
	}
	return w.triangles
}
