package mpi_test

import (
	"fmt"
	"testing"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/mpi"
)

// BenchmarkAllreduce times one call on every rank, through the Go API.
func BenchmarkAllreduce(b *testing.B) {
	for _, ranks := range []int{2, 1000} {
		b.Run(fmt.Sprint(ranks), func(b *testing.B) {
			findings := check.Run(mpi.Config{Ranks: ranks}, func(r *mpi.Rank) (err error) {
				total := ints(0)
				for i := 0; i < b.N && err == nil; i++ {
					err = r.Allreduce(mpi.InPlace, total, 1, mpi.Int, sum, r.CommWorld())
				}
				return err
			})
			if len(findings) > 0 {
				b.Fatal(findings[0].Message)
			}
		})
	}
}
