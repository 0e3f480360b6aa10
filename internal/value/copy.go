package value

import (
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// Copier does what encoding a value and assigning it would, in memory, by a plan
// that it compiles once for each type. A steady run of copies allocates nothing.
//
// What the target leads to may be shared with anything, such as a constant, so it is
// never written to. Each copy is built in memory of the copier's own, which the next
// uses again. So one copier serves one target.
type Copier struct {
	plans  map[reflect.Type]*plan
	shapes shapes
	round  int // counts the copies
	depth  int
	err    *pathError
}

type copyFunc func(to, from unsafe.Pointer)

// plan copies one type, and has the memory for values of it.
type plan struct {
	t    reflect.Type
	size uintptr
	flat bool // its bytes are all there is to it
	// copy leaves no scratch field as it was, since its target has been another value.
	copy copyFunc
	// arrays[i] have room for 1<<i values.
	arrays []pool
}

// pool hands out what it made for earlier copies, before it makes more.
type pool struct {
	made        []unsafe.Pointer
	used, round int
}

func (p *pool) take(round int, create func() unsafe.Pointer) unsafe.Pointer {
	if p.round != round {
		p.round, p.used = round, 0
	}
	if p.used == len(p.made) {
		p.made = append(p.made, create())
	}
	p.used++
	return p.made[p.used-1]
}

// Copy makes the struct that target points to equal to source, a pointer of the same
// type. The struct's own scratch fields stay. After an error it is partly copied.
func (c *Copier) Copy(target, source any) error {
	to, from := reflect.ValueOf(target), reflect.ValueOf(source)
	if to.Kind() != reflect.Pointer || !from.IsValid() || to.Type() != from.Type() || to.IsNil() || from.IsNil() {
		return problemf("is a %T, and cannot be copied to a %T", source, target)
	}
	if c.plans == nil {
		c.plans, c.shapes = map[reflect.Type]*plan{}, shapes{}
	}
	c.round, c.err = c.round+1, nil
	// The root has a plan of its own, under a type that no value has.
	root := c.plans[nil]
	if root == nil || root.t != to.Type() {
		root = &plan{t: to.Type(), copy: c.compile(to.Type().Elem(), true)}
		c.plans[nil] = root
	}
	root.copy(to.UnsafePointer(), from.UnsafePointer())
	return c.err.err()
}

func (c *Copier) planOf(t reflect.Type) *plan {
	p := c.plans[t]
	if p == nil {
		p = &plan{t: t, size: t.Size(), flat: c.isFlat(t)}
		c.plans[t] = p // first, since a type may lead to itself
		p.copy = c.compile(t, false)
	}
	return p
}

func (c *Copier) isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return c.isFlat(t.Elem())
	case reflect.Struct:
		members, err := c.shapes.members(t)
		return err == nil && !coded(members) && len(scratchOf(t, nil, members)) == 0 &&
			!slices.ContainsFunc(members, func(m member) bool { return !c.isFlat(t.FieldByIndex(m.index).Type) })
	}
	return isScalar(t.Kind()) && t.Kind() != reflect.String
}

// array returns room for at least n values, and how many it has room for.
func (c *Copier) array(p *plan, n int) (unsafe.Pointer, int) {
	class := bits.Len(uint(max(n, 1) - 1))
	for len(p.arrays) <= class {
		p.arrays = append(p.arrays, pool{})
	}
	return p.arrays[class].take(c.round, func() unsafe.Pointer {
		return reflect.MakeSlice(reflect.SliceOf(p.t), 1<<class, 1<<class).UnsafePointer()
	}), 1 << class
}

func move(to, from unsafe.Pointer, size uintptr) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

// items copies n values that lie in a row.
func (c *Copier) items(p *plan, to, from unsafe.Pointer, n int) {
	switch {
	case p.flat:
		move(to, from, uintptr(n)*p.size)
	case c.depth > 2*StateDepth:
		c.err = problemf("is nested too deep, or holds itself")
	default:
		c.depth++
		for i := uintptr(0); i < uintptr(n) && c.err == nil; i++ {
			p.copy(unsafe.Add(to, i*p.size), unsafe.Add(from, i*p.size))
		}
		c.depth--
	}
}

// compile is told whether the value is the root or lies inside it, where scratch fields stay.
func (c *Copier) compile(t reflect.Type, inRoot bool) copyFunc {
	switch kind, size := t.Kind(), t.Size(); {
	case c.isFlat(t):
		return func(to, from unsafe.Pointer) { move(to, from, size) }
	case kind == reflect.String:
		return func(to, from unsafe.Pointer) { *(*string)(to) = *(*string)(from) }
	case kind == reflect.Struct:
		return c.compileStruct(t, inRoot)
	case kind == reflect.Array:
		item, n := &plan{size: t.Elem().Size(), copy: c.compile(t.Elem(), inRoot)}, t.Len()
		return func(to, from unsafe.Pointer) { c.items(item, to, from, n) }
	case kind == reflect.Pointer:
		return c.compilePointer(t.Elem())
	case kind == reflect.Slice:
		return c.compileSlice(t.Elem())
	case kind == reflect.Map:
		return c.compileMap(t)
	case kind == reflect.Interface:
		return c.compileInterface(t)
	}
	return func(_, _ unsafe.Pointer) { c.err = notPlain(t) }
}

func (c *Copier) compilePointer(t reflect.Type) copyFunc {
	var item *plan
	if hasCodec(t) { // it is whole in its place, and keeps its buffers from copy to copy
		item = &plan{t: t, size: t.Size(), copy: c.compile(t, true)}
	} else {
		item = c.planOf(t)
	}
	return func(to, from unsafe.Pointer) {
		var made unsafe.Pointer
		if held := *(*unsafe.Pointer)(from); held != nil {
			made, _ = c.array(item, 1)
			c.items(item, made, held, 1)
		}
		*(*unsafe.Pointer)(to) = made
	}
}

type sliceHeader struct {
	items            unsafe.Pointer
	length, capacity int
}

func (c *Copier) compileSlice(t reflect.Type) copyFunc {
	item := c.planOf(t)
	return func(to, from unsafe.Pointer) {
		s := *(*sliceHeader)(from)
		if held := s.items; held != nil {
			s.items, s.capacity = c.array(item, s.length+s.length/8+1) // the next ticks may append
			c.items(item, s.items, held, s.length)
		}
		*(*sliceHeader)(to) = s
	}
}

func (c *Copier) compileMap(t reflect.Type) copyFunc {
	keys, items := c.planOf(t.Key()), c.planOf(t.Elem())
	var maps pool
	return func(to, from unsafe.Pointer) {
		source := reflect.NewAt(t, from).Elem()
		if source.IsNil() {
			*(*unsafe.Pointer)(to) = nil
			return
		}
		*(*unsafe.Pointer)(to) = maps.take(c.round, func() unsafe.Pointer { return reflect.MakeMap(t).UnsafePointer() })
		target := reflect.NewAt(t, to).Elem()
		target.Clear()
		keyAt, _ := c.array(keys, 1)
		heldAt, _ := c.array(items, 1)
		madeAt, _ := c.array(items, 1)
		key, held, made := reflect.NewAt(keys.t, keyAt).Elem(), reflect.NewAt(items.t, heldAt).Elem(), reflect.NewAt(items.t, madeAt).Elem()
		var entries reflect.MapIter
		for entries.Reset(source); entries.Next() && c.err == nil; {
			key.SetIterKey(&entries)
			held.SetIterValue(&entries)
			c.items(items, madeAt, heldAt, 1)
			target.SetMapIndex(key, made)
		}
	}
}

// compileInterface copies by the type that each value turns out to have.
func (c *Copier) compileInterface(t reflect.Type) copyFunc {
	return func(to, from unsafe.Pointer) {
		target, source := reflect.NewAt(t, to).Elem(), reflect.NewAt(t, from).Elem()
		if source.IsNil() || isScalar(source.Elem().Kind()) { // nothing can write to those
			target.Set(source)
			return
		}
		p := c.planOf(source.Elem().Type())
		heldAt, _ := c.array(p, 1)
		madeAt, _ := c.array(p, 1)
		reflect.NewAt(p.t, heldAt).Elem().Set(source.Elem())
		c.items(p, madeAt, heldAt, 1)
		target.Set(reflect.NewAt(p.t, madeAt).Elem())
	}
}

func (c *Copier) compileStruct(t reflect.Type, inRoot bool) copyFunc {
	members, err := c.shapes.members(t)
	if err != nil {
		return func(_, _ unsafe.Pointer) { c.err = &pathError{problem: err.problem} }
	}
	type part struct {
		offset uintptr
		copy   copyFunc
	}
	var parts []part
	add := func(index []int, copy copyFunc) {
		offset := uintptr(0)
		for i := range index {
			offset += t.FieldByIndex(index[:i+1]).Offset
		}
		parts = append(parts, part{offset, copy})
	}
	zero := func(t reflect.Type) copyFunc {
		return func(to, _ unsafe.Pointer) { reflect.NewAt(t, to).Elem().SetZero() }
	}
	if coded(members) {
		if !inRoot {
			add(nil, zero(t))
		}
		add(nil, copyMethod(t))
	} else {
		for _, m := range members {
			add(m.index, c.compile(t.FieldByIndex(m.index).Type, inRoot))
		}
		for _, index := range scratchOf(t, nil, members) {
			if !inRoot {
				add(index, zero(t.FieldByIndex(index).Type))
			}
		}
	}
	return func(to, from unsafe.Pointer) {
		for _, p := range parts {
			p.copy(unsafe.Add(to, p.offset), unsafe.Add(from, p.offset))
		}
	}
}

// copyMethod is CopyFrom of a type with a codec. It takes two pointers as a copyFunc
// does, and a call through reflection would allocate.
func copyMethod(t reflect.Type) (f copyFunc) {
	method, _ := reflect.PointerTo(t).MethodByName("CopyFrom")
	reflect.NewAt(method.Type, unsafe.Pointer(&f)).Elem().Set(method.Func)
	return f
}

// scratchOf lists the fields of a struct that are no members, and hold none.
func scratchOf(t reflect.Type, prefix []int, members []member) (scratch [][]int) {
	for i := range t.NumField() {
		index := append(slices.Clone(prefix), i)
		at := slices.IndexFunc(members, func(m member) bool { return len(m.index) >= len(index) && slices.Equal(m.index[:len(index)], index) })
		if at < 0 {
			scratch = append(scratch, index)
		} else if len(members[at].index) > len(index) {
			scratch = append(scratch, scratchOf(t.Field(i).Type, index, members)...)
		}
	}
	return scratch
}
