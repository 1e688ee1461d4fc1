package repl

import (
	"strings"
	"testing"
)

const largeWorld = `cyclic, block = MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK
d = MPI_Type_create_darray(size, rank, 2, [1000000] * 2, [block, cyclic],
    [MPI_DISTRIBUTE_DFLT_DARG, 1], [40, 25], MPI_ORDER_C, MPI_INT)
cart = MPI_Cart_create(MPI_COMM_WORLD, 2, [40, 25], [1, 1], 0)
x, y = buffer(MPI_INT, [rank] * 4), buffer(MPI_INT, 4)
key = MPI_Comm_create_keyval(MPI_COMM_DUP_FN, None)
MPI_Comm_set_attr(cart, key, malloc([d]))
for i in range(20):
    MPI_Sendrecv(x, 1, MPI_INT, (rank + 1) % size, 0, y, 1, MPI_INT, (rank - 1) % size, 0)
MPI_Allreduce(x, y, 4, MPI_INT, MPI_SUM)`

func BenchmarkPictures(b *testing.B) {
	screen := &Capture{Columns: 160}
	s, _ := New(Options{Ranks: 1000}, nil, screen)
	defer s.Close()
	s.Source("world", strings.SplitSeq(largeWorld, "\n"))
	for _, command := range []string{"show d", "show cart", "show x grid=2x2", "transfer", "graph", "timeline"} {
		b.Run(command, func(b *testing.B) {
			for b.Loop() {
				screen.Picture = nil
				if !s.Execute(command) {
					b.Fatal(screen.Picture)
				}
			}
		})
	}
}
