package rcce

import "github.com/gorcce/gorcce/comm"

// In every collective, a root is a rank in the communicator, dst and src may
// overlap, and src is otherwise never changed.

type (
	// Comm is a communicator: an ordered set of UEs that run collectives together.
	// Its methods are:
	//
	//	Rank() int                    this UE's rank in it
	//	Size() int                    the number of members
	//	WorldRank(rank int) int       a member's rank in the world, or NoRank
	//	Barrier() error               blocks until all members have called it
	//	Probe(source, tag int) (Envelope, error)
	//	                              blocks until a tagged message matches, and leaves it there
	//	Split(color, key int) (*Comm, error)
	//	                              MPI's split: a communicator for each color, ordered by key;
	//	                              a negative color gets nil. All members call it
	//	Cart(dims []int, periodic []bool) (*Cart, error)
	//	                              lays the members out on a grid; an extent of 0 is chosen for you
	//	SetBarrier(name string) error as -barrier does for a run. All members call it
	//	SetBcast(name string) error   the same for -bcast
	//	SetReduce(name string) error  the same for -reduce
	//	BarrierName() string          the barrier in use, which is never "auto"
	//	Free() error                  ends this UE's use of it
	Comm = comm.Comm
	// Cart is a communicator whose members are laid out on a grid. The last coordinate
	// changes fastest with the rank. It embeds its Comm, and adds:
	//
	//	Dims() []int                  the extent of each dimension
	//	Coords(rank int) []int        where a member is, or nil
	//	RankAt(coords []int) int      the member there, or NoRank off the grid
	//	Shift(dim, steps int) (source, dest int, err error)
	//	                              whom to receive from and send to when all data moves so
	//	Row() (*Comm, error)          the members in this one's row
	//	Column() (*Comm, error)       the members in this one's column
	//	Along(dim int) (*Comm, error) the same for any dimension
	Cart = comm.Cart
	// Op is a built-in reduction. Integer sums and products wrap around. The
	// minimum or maximum of values that include a NaN is NaN.
	Op = comm.Op
	// Number is an element type that the built-in reductions work on.
	Number = comm.Number
)

// The built-in reductions.
const (
	Sum  = comm.Sum
	Prod = comm.Prod
	Min  = comm.Min
	Max  = comm.Max
)

// Bcast copies the root's buf to every member's.
func Bcast[T any](c *Comm, buf []T, root int) error { return comm.Bcast(c, buf, root) }

// Reduce combines all members' src into the root's dst, element by element: the
// root's first, as in RCCE, and then the others by rank. Only the root uses dst.
func Reduce[T Number](c *Comm, dst, src []T, op Op, root int) error {
	return comm.Reduce(c, dst, src, op, root)
}

// Allreduce combines all members' src in rank order, unless -reduce asks for another.
// All get the same bits in dst.
func Allreduce[T Number](c *Comm, dst, src []T, op Op) error { return comm.Allreduce(c, dst, src, op) }

// ReduceFunc is Reduce with a function, applied from left to right in rank order.
// The function need not be commutative or associative, and must not call the library.
func ReduceFunc[T any](c *Comm, dst, src []T, f func(a, b T) T, root int) error {
	return comm.ReduceFunc(c, dst, src, f, root)
}

// AllreduceFunc is ReduceFunc with the result in every member's dst.
func AllreduceFunc[T any](c *Comm, dst, src []T, f func(a, b T) T) error {
	return comm.AllreduceFunc(c, dst, src, f)
}

// ReduceScatter combines all members' src, and gives member i part i of the
// result. src is as long as all the dst together.
func ReduceScatter[T Number](c *Comm, dst, src []T, op Op) error {
	return comm.ReduceScatter(c, dst, src, op)
}

// Scan gives member i the combination of the src of members 0 to i.
func Scan[T Number](c *Comm, dst, src []T, op Op) error { return comm.Scan(c, dst, src, op) }

// Gather puts every member's src in the root's dst, in rank order. Only the root uses dst.
func Gather[T any](c *Comm, dst, src []T, root int) error { return comm.Gather(c, dst, src, root) }

// Scatter gives member i part i of the root's src. Only the root uses src.
func Scatter[T any](c *Comm, dst, src []T, root int) error { return comm.Scatter(c, dst, src, root) }

// Allgather puts every member's src in every member's dst, in rank order.
func Allgather[T any](c *Comm, dst, src []T) error { return comm.Allgather(c, dst, src) }

// Alltoall sends part j of member i's src to part i of member j's dst.
func Alltoall[T any](c *Comm, dst, src []T) error { return comm.Alltoall(c, dst, src) }

// Gatherv returns every member's part, by rank, to the root, and nil to the others.
// Here and in the next three, parts may have any lengths, and the result is new memory.
func Gatherv[T any](c *Comm, mine []T, root int) ([][]T, error) { return comm.Gatherv(c, mine, root) }

// Scatterv returns part i of the root's parts to member i. Only the root uses parts.
func Scatterv[T any](c *Comm, parts [][]T, root int) ([]T, error) {
	return comm.Scatterv(c, parts, root)
}

// Allgatherv returns every member's part, by rank, to every member.
func Allgatherv[T any](c *Comm, mine []T) ([][]T, error) { return comm.Allgatherv(c, mine) }

// Alltoallv sends part j of member i's parts to member j, which gets it as part i.
func Alltoallv[T any](c *Comm, parts [][]T) ([][]T, error) { return comm.Alltoallv(c, parts) }
