package physics

// ContactEvent says that two bodies began or ceased to touch. A is dynamic.
type ContactEvent struct {
	Began bool
	A, B  Body // when a touch ended by a body's removal, that handle is stale
	// The rest are 0 unless it began.
	Point  Vec3    // on A
	Normal Vec3    // from B to A
	Speed  float64 // at which they were closing, in m/s
}

// AppendContactEvents appends the last step's events, in the order of their handles.
func (w *World) AppendContactEvents(events []ContactEvent) []ContactEvent {
	return append(events, w.events...)
}

func firstTouching(contacts []contact) *contact {
	for i := range contacts {
		if contacts[i].touching {
			return &contacts[i]
		}
	}
	return nil
}

// reportContacts compares the pairs that touch with those that did before the step.
func (w *World) reportContacts() {
	old, fresh := w.previous, w.contacts
	for len(old) > 0 || len(fresh) > 0 {
		var pair uint64
		if len(old) == 0 || len(fresh) > 0 && fresh[0].pair() < old[0].pair() {
			pair = fresh[0].pair()
		} else {
			pair = old[0].pair()
		}
		var before, after []contact
		before, old = run(old, pair)
		after, fresh = run(fresh, pair)
		switch was, is := firstTouching(before), firstTouching(after); {
		case was != nil && is == nil:
			w.events = append(w.events, ContactEvent{A: was.a, B: was.b})
		case was == nil && is != nil:
			deepest := &is.points[0]
			for i := range is.points[:is.count] {
				if is.points[i].gap < deepest.gap {
					deepest = &is.points[i]
				}
			}
			w.events = append(w.events, ContactEvent{true, is.a, is.b, w.bodies[is.a.slot()].center.add(deepest.arm), is.normal, is.speed})
		}
	}
}
