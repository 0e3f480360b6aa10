package value

// Writer is a value that lives outside Go, such as in a script. It writes itself
// with the Encoder's exported methods, nested at most depth deep.
type Writer func(e *Encoder, depth int) error

func (e *Encoder) foreign(write Writer, depth int) *pathError {
	if err := write(e, depth); err != nil {
		return asPathError(err)
	}
	return nil
}

func asPathError(err error) *pathError {
	if problem, ok := err.(*pathError); ok { //nolint:errorlint // a wrapped one has words of its own to keep
		return problem
	}
	return &pathError{problem: err.Error()}
}

// InField says that a Writer's error, such as "is a function", is about an object's member.
func InField(err error, name string) error { return asPathError(err).inField(name) }

// InItem is InField for an item of an array or a map.
func InItem(err error, key any) error { return asPathError(err).inItem(key) }

// Fits returns an error if so many more bytes would take the value past the Limit,
// or past a ceiling where there is none.
func (e *Encoder) Fits(more, ceiling int) error {
	if e.Limit > 0 {
		ceiling = e.Limit
	}
	if len(e.buf)-e.start+more > ceiling {
		return pastLimit(ceiling)
	}
	return nil
}

// Null writes null.
func (e *Encoder) Null() { e.buf = append(e.buf, byte(tagNull)) }

// Bool writes a boolean.
func (e *Encoder) Bool(on bool) { e.boolean(on) }

// Number writes a number.
func (e *Encoder) Number(f float64) { e.number(f) }

// Text writes a string.
func (e *Encoder) Text(s string) { e.text(tagString, s) }

// Bytes writes bytes.
func (e *Encoder) Bytes(b []byte) {
	e.head(tagBytes, uint64(len(b)))
	e.buf = append(e.buf, b...)
}

// Array starts an array. Its items follow.
func (e *Encoder) Array(items int) { e.head(tagArray, uint64(items)) }

// Map starts a map. A key and a value follow for each entry.
func (e *Encoder) Map(entries int) { e.head(tagMap, uint64(entries)) }

// Object starts an object. A Key and a value follow for each member.
func (e *Encoder) Object(members int) { e.head(tagObject, uint64(members)) }

// Key names the next member of an object.
func (e *Encoder) Key(name string) { e.key(name) }

// Kind is what a Node holds.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	Text
	Bytes
	Array
	Object
	Map
)

// Kind says which of the node's other methods apply.
func (n *Node) Kind() Kind {
	return [...]Kind{
		tagNull: Null, tagFalse: Bool, tagTrue: Bool, tagUint: Number, tagNegInt: Number, tagFloat32: Number, tagFloat64: Number,
		tagString: Text, tagBytes: Bytes, tagArray: Array, tagObject: Object, tagMap: Map,
	}[n.tag]
}

// Bool is a boolean's value.
func (n *Node) Bool() bool { return n.tag == tagTrue }

// Number is a number's value.
func (n *Node) Number() float64 {
	f, _ := n.number()
	return f
}

// Text is a string, or bytes.
func (n *Node) Text() string { return n.text }

// Keys are an object's, in the order of its Items.
func (n *Node) Keys() []string { return n.keys }

// Items are an array's items, an object's members, or a map's keys and values in turn.
func (n *Node) Items() []Node { return n.items }
