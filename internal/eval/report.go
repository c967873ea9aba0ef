package eval

import (
	"context"
	"slices"

	"opine/infer"
	"opine/schemas"
)

// Report is a model's scores on several files of labels. `opine eval --json` prints it.
type Report struct {
	Files []FileScores `json:"files"`
	// The means give each file the same weight, as the papers do.
	MeanF1        float64 `json:"mean_f1"`
	MeanOverlapF1 float64 `json:"mean_overlap_f1"`
	Pooled        Scores  `json:"pooled"`
}

// FileScores are the scores on one file.
type FileScores struct {
	File string `json:"file"`
	Scores
	Mistakes []Mistake `json:"mistakes,omitempty"`
}

// Run scores the model on the labelled reviews of each named file.
func Run(ctx context.Context, scorer *infer.Scorer, names []string, labelled [][]schemas.Result, withMistakes bool,
	progress func(done, total int64),
) (r Report, _ error) {
	var all []schemas.Result
	pooled := slices.Concat(labelled...)
	for chunk := range slices.Chunk(pooled, 2000) {
		progress(int64(len(all)), int64(len(pooled)))
		results, err := Score(ctx, scorer, chunk)
		if err != nil {
			return r, err
		}
		all = append(all, results...)
	}
	r.Pooled = Compare(pooled, all)
	if r.Pooled.Findings != nil {
		// Counted again file by file, since not every file need have kinds, and two may share an id.
		r.Pooled.Findings = &FindingScores{}
	}
	for i, name := range names {
		results := all[:len(labelled[i])]
		all = all[len(results):]
		file := FileScores{File: name, Scores: Compare(labelled[i], results)}
		if file.Findings != nil {
			r.Pooled.Findings.add(labelled[i], results)
		}
		if withMistakes {
			file.Mistakes = mistakes(labelled[i], results)
		}
		r.Files = append(r.Files, file)
		r.MeanF1 += file.F1 / float64(len(names))
		r.MeanOverlapF1 += file.Overlap.F1 / float64(len(names))
	}
	return r, nil
}
