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
