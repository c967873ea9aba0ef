package record

import (
	"cmp"
	"encoding/binary"
	"math/big"

	"opine/schemas"
)

// Review identifies a review: the topic whose ids it has, and its id.
type Review struct{ Topic, ID string }

// Compare orders reviews by topic, and then by id, as ClickHouse does.
func (r Review) Compare(other Review) int {
	return cmp.Or(cmp.Compare(r.Topic, other.Topic), cmp.Compare(r.ID, other.ID))
}

// Message returns the review as it was before cleaning, to be scored again.
func (r Row) Message() schemas.Review {
	review := r.Result.Review
	review.Text = r.Body
	return review
}

// Review returns the review that the row is a state of.
func (r Row) Review() Review {
	return Review{Topic: cmp.Or(r.BackfillOf, r.Partition.Topic), ID: r.Result.ID}
}

// Order ranks the records of one review, and the highest wins. It is the `order` that ClickHouse
// gives the row, less the last bit, which only tells two attempts at one record apart.
func (r Row) Order() *big.Int {
	if r.Erased {
		return new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 255), big.NewInt(1))
	}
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

// Gave reports whether an order is that of a row from this position.
func (p Position) Gave(order *big.Int) bool {
	const positionBits = 3*64 - 1
	return order != nil && new(big.Int).Mod(new(big.Int).Xor(order, Row{Position: p}.Order()), new(big.Int).Lsh(big.NewInt(1), positionBits)).Sign() == 0
}

// Erasure returns the row without anything that the customer wrote or was.
func (r Row) Erasure() Row {
	return Row{
		Position: r.Position, BackfillOf: r.BackfillOf, Erased: true, ReceivedAt: r.ReceivedAt,
		Result: schemas.Result{
			Review: schemas.Review{ID: r.Result.ID, Deleted: true, Time: schemas.Time{Precision: schemas.Undated}},
			Status: schemas.Empty,
		},
	}
}

// Names returns the reviews whose erasure takes the dead letter along: its own or, where that
// is not known, the one of its key; and the one of its position.
func (l DeadLetter) Names() []Review {
	return []Review{{l.Review.Topic, cmp.Or(l.Review.ID, string(l.Key))}, {l.Review.Topic, l.Name()}}
}

// Earlier is what a change event may need of a review's row.
type Earlier struct {
	Order                *big.Int
	Columns, Title, Body string
}
