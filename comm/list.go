package comm

// list holds values oldest first. A value brings its own node, so adding one
// allocates nothing, and any can be removed at once.
type list[T any] struct{ head, tail *node[T] }

type node[T any] struct {
	value         *T
	before, after *node[T]
}

// first returns the oldest value, or nil.
func (l list[T]) first() *T {
	if l.head == nil {
		return nil
	}
	return l.head.value
}

func (l list[T]) empty() bool { return l.head == nil }

// several reports whether there is more than one value.
func (l list[T]) several() bool { return l.head != l.tail }

func (l *list[T]) push(n *node[T], value *T) {
	if *n = (node[T]{value: value, before: l.tail}); l.tail == nil {
		l.head = n
	} else {
		l.tail.after = n
	}
	l.tail = n
}

func (l *list[T]) remove(n *node[T]) {
	if n.before == nil {
		l.head = n.after
	} else {
		n.before.after = n.after
	}
	if n.after == nil {
		l.tail = n.before
	} else {
		n.after.before = n.before
	}
	*n = node[T]{}
}
