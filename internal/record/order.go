package record

import (
	"cmp"
	"encoding/binary"
	"math/big"
)

// Review identifies a review: the topic whose ids it has, and its id.
type Review struct{ Topic, ID string }

// Review returns the review that the row is a state of.
func (r Row) Review() Review {
	return Review{Topic: cmp.Or(r.BackfillOf, r.Partition.Topic), ID: r.Result.ID}
}

// Order ranks the records of one review, and the highest wins. It is the `order` that ClickHouse
// gives the row, less the last bit, which only tells two attempts at one record apart.
func (r Row) Order() *big.Int {
	current := r.Watermark
	if !r.Result.AsOf.IsZero() {
		current = max(0, min(current, r.Result.AsOf.UnixMilli()))
	}
	first := uint64(current)
	if r.BackfillOf == "" {
		first |= 1 << 63
	}
	var digits []byte
	for _, part := range []uint64{first, uint64(r.Watermark), uint64(r.Offset), uint64(r.Partition.ID) << 1} {
		digits = binary.BigEndian.AppendUint64(digits, part)
	}
	order := new(big.Int).SetBytes(digits)
	return order.Rsh(order, 1)
}

// Earlier is what a change event may need of a review's row.
type Earlier struct {
	Order                *big.Int
	Columns, Title, Body string
}
