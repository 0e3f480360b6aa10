package quickjs

import lib "modernc.org/libquickjs"

// longestChain is how many prototypes are followed. Through a proxy they can form a ring.
const longestChain = 256

// unseenHoles is what to charge for the length of an object whose holes countMiss does not see.
func (r *Runtime) unseenHoles(v Value) int {
	if !v.IsObject() || r.missesAreSeen(v) {
		return 0
	}
	typed := r.prototype(lib.EJS_CLASS_UINT8_ARRAY).Prototype()
	for range longestChain {
		if !v.IsObject() || v.Is(typed) { // its length is of what is really there
			return 0
		}
		if v.isA(lib.EJS_CLASS_PROXY) {
			break
		}
		names, values := v.properties()
		for i, p := range names {
			if p.Fatom != lib.EJS_ATOM_length {
				continue
			}
			if length, ok := values[i].Number(); ok && flagsOf(p)&lib.MJS_PROP_TMASK != lib.MJS_PROP_GETSET && length < endless/itemsPerStep {
				return int(max(length, 0)) * itemsPerStep
			}
			return endless
		}
		v = v.Prototype()
	}
	return endless
}

// missesAreSeen says whether a look for an index that an object lacks gets to Object.prototype.
func (r *Runtime) missesAreSeen(v Value) bool {
	end := r.prototype(lib.EJS_CLASS_OBJECT).address()
	for i := 0; i < longestChain && v.IsObject(); i++ {
		switch class := v.object().Fclass_id; {
		case v.address() == end:
			return true
		case class == lib.EJS_CLASS_PROXY:
			v = Value(at[lib.TJSProxyData](v.object().Fu.Fopaque).Ftarget)
		case class == handleClass, class >= lib.EJS_CLASS_UINT8C_ARRAY && class <= lib.EJS_CLASS_FLOAT64_ARRAY: // these answer for every index
			return false
		default:
			v = v.Prototype()
		}
	}
	return false
}
