package infer

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func newEmbedder(t *testing.T) *Embedder {
	t.Helper()
	bundle, err := Builtin()
	testenv.Check(t, err)
	e, err := NewEmbedder(bundle)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, e.Close()) })
	return e
}

func cosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func TestComplaintsThatMeanTheSameHaveNearVectors(t *testing.T) {
	e := newEmbedder(t)
	pairs := []string{
		"my parcel never came", "order did not arrive",
		"tracking page shows nothing", "no tracking updates",
		"the courier was rude", "impolite delivery driver",
	}
	vectors, err := e.Vectors(t.Context(), pairs...)
	testenv.Check(t, err)
	for i := range pairs {
		for j := range i {
			if c := cosine(vectors[i], vectors[j]); (c >= e.SameProblem()) != (i/2 == j/2) {
				t.Errorf("%q and %q have a cosine of %.2f", pairs[i], pairs[j], c)
			}
		}
	}
}

func TestAVectorHasLength1AndDependsOnItsTextAlone(t *testing.T) {
	e := newEmbedder(t)
	texts := []string{"", "soup cold", "staff rude", "😍\x00\xff", strings.Repeat("very long ", 500)}
	together, err := e.Vectors(t.Context(), slices.Repeat(texts, 40)...)
	testenv.Check(t, err)
	for i, text := range texts {
		alone, err := e.Vectors(t.Context(), text)
		testenv.Check(t, err)
		if !slices.Equal(alone[0], together[len(together)-len(texts)+i]) {
			t.Errorf("%.20q has another vector among others", text)
		}
		if length := cosine(alone[0], alone[0]); math.Abs(length-1) > 1e-4 {
			t.Errorf("%.20q has the length %v", text, length)
		}
	}
}

func TestGoAndPythonAgreeOnVectors(t *testing.T) {
	checkParityOfVectors(t, newEmbedder(t), "testdata/parity.jsonl")
}

func checkParityOfVectors(t *testing.T, e *Embedder, file string) {
	type line struct {
		Text   string
		Vector []float32 // Its first numbers.
	}
	for _, python := range testenv.JSONLines[line](t, file) {
		got, err := e.Vectors(t.Context(), python.Text)
		testenv.Check(t, err)
		// CPUs round differently.
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.02 }
		if len(python.Vector) == 0 || !slices.EqualFunc(python.Vector, got[0][:len(python.Vector)], near) {
			t.Errorf("%q starts with %v in Python and %v in Go", python.Text, python.Vector, got[0][:8])
		}
	}
}

func TestABundleOfFormat1HasNoVectors(t *testing.T) {
	if _, err := NewEmbedder(releasedBundle(t)); !errors.Is(err, ErrNoVectors) {
		t.Errorf("got %v", err)
	}
}
