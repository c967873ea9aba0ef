package consumer

import (
	"fmt"
	"testing"

	kafkago "github.com/segmentio/kafka-go"
)

func TestTopicsOfOnePartitionAreSharedOutToo(t *testing.T) {
	members := []kafkago.GroupMember{
		{ID: "x", Topics: []string{"a", "b", "c"}}, {ID: "y", Topics: []string{"a", "b", "c"}},
		{ID: "z", Topics: []string{"d"}},
	}
	partitions := []kafkago.Partition{
		{Topic: "d"}, {Topic: "c", ID: 1}, {Topic: "c"}, {Topic: "b"}, {Topic: "a"}, {Topic: "unread"},
	}
	if got := fmt.Sprint(evenBalancer{}.AssignGroups(members,
		partitions)); got != "map[x:map[a:[0] c:[0]] y:map[b:[0] c:[1]] z:map[d:[0]]]" {
		t.Errorf("got %s", got)
	}
}
