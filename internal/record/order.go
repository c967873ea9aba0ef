package record

import (
	"cmp"
	"encoding/binary"
	"math/big"

	"opine/schemas"
)

// ReviewKey identifies a review: its id, and the topic that it is stored under.
// That is the live topic, also for a review that came from a backfill.
type ReviewKey struct{ Topic, ID string }

// Compare orders keys by topic, and then by id, as ClickHouse does.
func (k ReviewKey) Compare(other ReviewKey) int {
	return cmp.Or(cmp.Compare(k.Topic, other.Topic), cmp.Compare(k.ID, other.ID))
}

// Original returns the row's review with its text as it was before cleaning, to be scored again.
func (r Row) Original() schemas.Review {
	review := r.Result.Review
	review.Text = r.Body
	return review
}

// ReviewKey returns the key of the review that the row is a state of.
func (r Row) ReviewKey() ReviewKey {
	return ReviewKey{Topic: cmp.Or(r.BackfillOf, r.Partition.Topic), ID: r.Result.ID}
}

// In a row with a generation, that and the rank share the bits that the rank has alone in others.
const rankBits, generationBits = 44, 18

// Order ranks the rows of one review, and the highest wins. It is the `order` that ClickHouse
// gives the row, less the last bit, which only tells two attempts at one record apart.
//
// An erasure beats all. Otherwise these decide, in turn: the generation, a live topic over its backfill,
// the rank, the watermark, the offset and the partition. The last three are the position.
func (r Row) Order() *big.Int {
	if r.Erased {
		return new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 255), big.NewInt(1))
	}
	liveAndTime := uint64(r.rank())
	if r.BackfillOf == "" {
		liveAndTime |= 1 << 63
	}
	if r.Generation > 0 {
		liveAndTime = 1<<63 | uint64(r.Generation)<<(rankBits+1) | liveAndTime>>63<<rankBits |
			min(uint64(r.rank()), 1<<rankBits-1)
	}
	var digits []byte
	for _, part := range []uint64{liveAndTime, uint64(r.Watermark), uint64(r.Offset), uint64(r.Partition.ID) << 1} {
		digits = binary.BigEndian.AppendUint64(digits, part)
	}
	order := new(big.Int).SetBytes(digits)
	return order.Rsh(order, 1)
}

// rank is the time that [Known.Settle] gave the row, or else the message's as_of, or else the watermark.
func (r Row) rank() int64 {
	rank := r.Watermark
	if r.History != nil {
		rank = r.History.Rank
	} else if !r.Result.AsOf.IsZero() {
		rank = r.Result.AsOf.UnixMilli()
	}
	return max(0, min(rank, r.Watermark))
}

// Compare orders records by when they were sent: by offset within a partition, and by time between partitions.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Watermark, other.Watermark), cmp.Compare(p.Offset, other.Offset),
		cmp.Compare(p.Partition.ID, other.Partition.ID))
}

func (p Position) after(other Position) bool { return p.Compare(other) > 0 }

// WithoutGeneration returns the order that a row of some generation would have in generation 0, in which it can be
// compared with a message that is not settled yet.
func WithoutGeneration(order *big.Int, generation uint32) *big.Int {
	if generation == 0 {
		return order
	}
	high := new(big.Int).Rsh(order, 3*64-1).Uint64()
	high = high>>rankBits&1<<63 | high&(1<<rankBits-1)
	plain := new(big.Int).Lsh(new(big.Int).SetUint64(high), 3*64-1)
	return plain.Add(plain, positionBits(order))
}

// IsPositionOf reports whether the row with that order came from the record at p. A nil order is no row's.
func (p Position) IsPositionOf(order *big.Int) bool {
	return order != nil && positionBits(order).Cmp(positionBits(Row{Position: p}.Order())) == 0
}

// positionBits returns the low part of an order, which holds the watermark, the offset and the partition.
func positionBits(order *big.Int) *big.Int {
	const bits = 3*64 - 1
	return new(big.Int).Mod(order, new(big.Int).Lsh(big.NewInt(1), bits))
}

// Erasure returns the row that stands for an erased review: it keeps the id, and nothing about the customer.
func (r Row) Erasure() Row {
	erasure := r.DeleteOf(r.Result.ID)
	erasure.Erased = true
	return erasure
}

// ErasureKeys returns the keys under which `opine erase` removes the dead letter. One has its review's id,
// or the record's key if that id is not known. The other has its position, such as reviews-0@17.
func (l DeadLetter) ErasureKeys() []ReviewKey {
	topic := l.ReviewKey.Topic
	return []ReviewKey{{topic, cmp.Or(l.ReviewKey.ID, string(l.Key))}, {topic, l.Name()}}
}

// PriorState is the part of a review's latest row from which a change event takes the columns that it leaves out.
type PriorState struct {
	Order                *big.Int
	Columns, Title, Body string
}
