// Package ring is a first-in, first-out queue that stops allocating once it
// has been as long as it will get.
package ring

import "github.com/sametick/sametick/internal/warm"

// Queue is empty at its zero value. Its users bound its length.
type Queue[T any] struct {
	items        []T // the length is a power of two
	head, length int
}

// Len is how many items are queued.
func (q *Queue[T]) Len() int { return q.length }

// At is the item i places after the oldest.
func (q *Queue[T]) At(i int) *T { return &q.items[(q.head+i)&(len(q.items)-1)] }

// Back is the newest item. The queue must not be empty.
func (q *Queue[T]) Back() *T { return q.At(q.length - 1) }

// Push adds an item after the newest.
func (q *Queue[T]) Push(item T) {
	if q.length == len(q.items) {
		q.Reserve(q.length + 1)
	}
	q.length++
	*q.Back() = item
}

// Reserve makes room for n items.
func (q *Queue[T]) Reserve(n int) {
	if n <= len(q.items) {
		return
	}
	size := 1
	for size < n {
		size *= 2
	}
	grown := make([]T, size)
	for i := range q.length {
		grown[i] = *q.At(i)
	}
	q.items, q.head = grown, 0
}

// Drop removes the n oldest items.
func (q *Queue[T]) Drop(n int) {
	q.head = (q.head + n) & (len(q.items) - 1)
	q.length -= n
}

// Remove takes out the item at i, and keeps the order of the rest.
func (q *Queue[T]) Remove(i int) {
	for ; i > 0; i-- {
		*q.At(i) = *q.At(i - 1)
	}
	q.Drop(1)
}

// Clear removes every item.
func (q *Queue[T]) Clear() { q.length = 0 }

// Warm adds the oldest few items, and the place of as many more.
func (q *Queue[T]) Warm(s *warm.Set, few int) {
	q.warm(s, q.head, min(q.length, few)+few)
}

// WarmEnd adds the newest few items and the place of the next.
func (q *Queue[T]) WarmEnd(s *warm.Set, few int) {
	few = min(few, q.length)
	from := (q.head + q.length - few) & (len(q.items) - 1)
	q.warm(s, from, few+1)
}

// warm adds some places, from one on.
func (q *Queue[T]) warm(s *warm.Set, from, count int) {
	end := from + min(count, len(q.items))
	warm.AddSlice(s, q.items[from:min(end, len(q.items))])
	warm.AddSlice(s, q.items[:max(0, end-len(q.items))])
}
