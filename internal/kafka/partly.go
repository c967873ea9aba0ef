package kafka

import (
	"cmp"

	kafkago "github.com/segmentio/kafka-go"
)

// PartlySentError says how many records Kafka confirmed, of a call to Produce that failed.
type PartlySentError struct {
	Sent  int
	cause error
}

func (e PartlySentError) Error() string { return e.cause.Error() }

func (e PartlySentError) Unwrap() error { return e.cause }

func partlySent(each kafkago.WriteErrors) error {
	partly := PartlySentError{cause: cmp.Or(each...)} // One cause is enough.
	for _, err := range each {
		if err == nil {
			partly.Sent++
		}
	}
	return partly
}
