package consumer

import (
	"cmp"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
)

// evenBalancer shares out the partitions of all topics together. kafka-go's own balancers take
// each topic by itself, and so give one worker every topic that has a single partition.
type evenBalancer struct{}

func (evenBalancer) ProtocolName() string { return "opine-even" }

// AssignGroups gives each partition to whichever reader of its topic has the fewest so far.
func (evenBalancer) AssignGroups(
	members []kafkago.GroupMember, partitions []kafkago.Partition,
) kafkago.GroupMemberAssignments {
	assignments, counts := kafkago.GroupMemberAssignments{}, map[string]int{}
	for _, member := range members {
		assignments[member.ID] = map[string][]int{}
	}
	for _, p := range slices.SortedFunc(slices.Values(partitions), func(a, b kafkago.Partition) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.ID, b.ID))
	}) {
		chosen := ""
		for _, member := range members {
			if slices.Contains(member.Topics, p.Topic) && (chosen == "" || counts[member.ID] < counts[chosen]) {
				chosen = member.ID
			}
		}
		if chosen != "" {
			assignments[chosen][p.Topic] = append(assignments[chosen][p.Topic], p.ID)
			counts[chosen]++
		}
	}
	return assignments
}
