package e2e

// rollBackOverThree promotes twice, between the two models. However often the rollback is killed or repeated,
// it must end on the second version's model, and never on that of the first.
func (s *storm) rollBackOverThree() {
	first, second := s.direct().activeModel(s.t), contrarian(s.t)
	if first == second {
		second = builtin()
	}
	for _, model := range []string{second, first} {
		from := []string{"topic", "stored"}[s.rng.IntN(2)]
		s.killOnce("filling", "replay", "--model", model, "--from", from, "--promote")
	}
	s.killOnce([]string{"filling", "switched"}[s.rng.IntN(2)], "versions", "rollback")
	s.command("versions", "rollback").exits(s.t, 0).says(s.t, "active already")
	if got := s.direct().activeModel(s.t); got != second {
		s.t.Fatalf("the rollback ended on %s: %+v", got, s.direct().versions(s.t))
	}
	for _, v := range s.direct().versions(s.t) {
		if !v.Active {
			s.command("versions", "drop", v.ID).exits(s.t, 0)
		}
	}
}
