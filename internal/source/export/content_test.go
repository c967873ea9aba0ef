package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
)

func TestProseThatWouldBeLeftOutStopsTheFileAndEachAnswerSettlesIt(t *testing.T) {
	late := "body,x\n" + strings.Repeat("Quiet room,\n", 3*sampleRows) + "Thin walls,Ask for the top floor.\n"
	for _, content := range []string{
		"body,tip\nQuiet room,Ask for the top floor.",
		"stars,a,b\n4,The broth was rich.,The wait was long.",
		"review,comment\nThe broth was rich.,The wait was long.",
		`{"text": "Quiet room", "tip": "Ask for the top floor."}`,
		"customer_story,body\nI came here after a long drive.,Quiet room",
		late,
	} {
		_, err := open(t, "-", content, Options{})
		doubt, ok := errors.AsType[AmbiguousError](err)
		if !ok || len(doubt.Columns) != 2 || len(doubt.Answers) < 2 ||
			!strings.Contains(err.Error(), doubt.Columns[1].Samples[0]) ||
			!strings.Contains(err.Error(), "\nTry: --text-column ") {
			t.Errorf("%.60q gave %v", content, err)
			continue
		}
		for _, answer := range doubt.Answers {
			rows := read(t, "-", content, Options{Columns: answer.Columns})
			if got := rows[len(rows)-1].Text; strings.Count(got, "\n")+1 != len(answer.Columns[Text]) {
				t.Errorf("%.60q with %s gave %q", content, answer.Flags(), got)
			}
		}
	}
}

func TestHundredsOfRatingsThatNeverPassFiveAreOutOfFive(t *testing.T) {
	const header = "hotel,score,liked,disliked\n"
	for count, want := range map[int]float64{3: 10, 200: 5} {
		content := header + strings.Repeat("Elm,4,Kind staff,Thin walls\nElm,5,Soft bed,Slow lift\n", count)
		if got := read(t, "a.csv", content, Options{})[0].Scale(); got != want {
			t.Errorf("%d pairs are out of %v", count, got)
		}
	}
}

func TestFlagsMakeOneFieldOfSeveralColumnsAndWhatWasChosenCanBeGivenBack(t *testing.T) {
	options := Options{Columns: map[Role][]string{Rating: {"p,q"}, Time: {"a", "b", "c"}}}
	expect(t, read(t, "a.csv", "text,p,q,a,b,c\nGood,4,,2025,3,4\nStale,,2,2025,4,3", options),
		"*|Good||4/5|2025-03-04|||", "*|Stale||2/5|2025-04-03|||")
	for _, l := range layoutsIn(t, "testdata/by-content.txt") {
		f, err := open(t, l.name, l.content, Options{})
		testenv.Check(t, err)
		expect(t, read(t, l.name, l.content, Options{Columns: f.Chosen()}), l.want...)
	}
}

func facts(rows []Row) (lines []string) {
	for _, r := range rows {
		replied, at := "unknown", ""
		if r.Replied != nil {
			replied = fmt.Sprint(*r.Replied)
		}
		if r.RepliedAt.Precision != "" {
			spelt, _ := r.RepliedAt.MarshalJSON()
			at = strings.Trim(string(spelt), `"`)
		}
		lines = append(lines, fmt.Sprint(replied, "|", at, "|", r.HelpfulVotes, "|", r.Link))
	}
	return lines
}

func TestRepliesVotesAndLinksAreReadAndAReplysWordsGoNowhere(t *testing.T) {
	const answered, not = "true|2025-03-05|3|", "false||0|"
	for content, want := range map[string][]string{
		"content,replyContent,repliedAt,thumbsUpCount\nGood,Secret words,2025-03-05,3\nStale,,,0":          {answered, not},
		"CONTENT,REPLYCONTENT,REPLIEDAT,THUMBSUPCOUNT\nGood,Secret words go here.,2025-03-05,3\nStale,,,0": {answered, not},
		"body,reply_date,not_helpful,helpful\nGood,05.03.2025,9,\"[3, 4]\"\nStale,,1,":                     {answered, not},
		"Date,Review Content,Comment Content,Comment Created At,x\n" +
			"2025-03-01,Good,Thank you. Secret words,2025-03-05,3 people found this helpful\n2025-03-02,Stale,,,": {answered, not},
		`{"body": "Good", "likes": 3, "user": {"helpfulVotes": 9}, "ownerResponse": {"text": "Secret words", "date": ` +
			`"2025-03-05"}}` + "\n" + `{"body": "Stale", "ownerResponse": null}`: {answered, not},
		"review,developerResponse\nGood,\"{'body': 'Secret words', 'modified': '2025-03-05T10:00:00Z'}\"": {
			"true|2025-03-05T10:00:00Z|0|",
		},
		"Datum,Recensie,Reactie,Reactiedatum,Niet nuttig,Nuttig,Bron URL\n" +
			"2025-03-01,Good,Sorry. Secret words,2025-03-05,9,3,https://a.example/1\n" +
			"2025-03-01,Fine,Thanks a lot.,2025-03-05,0,0,https://a.example/2\n" +
			"2025-03-02,Slow,Sorry to hear it.,2025-03-05,0,0,https://a.example/3\n" +
			"2025-03-02,Stale,,,0,0,https://a.example/4": {
			answered + "https://a.example/1", "true|2025-03-05|0|https://a.example/2",
			"true|2025-03-05|0|https://a.example/3", not + "https://a.example/4",
		},
		"body,page\nGood,https://a.example/u/1\nSlow,https://a.example/u/2\nStale,https://a.example/u/3": {
			"unknown||0|", "unknown||0|", "unknown||0|",
		},
		"review,has_reply,can_reply\nGood,yes,no\nStale,no,yes":                   {"true||0|", not},
		"Response Date,Response\n2025-03-05,The broth was rich.":                  {"unknown||0|"},
		"id,body,page\nabc12,Good,https://shop.example/r/abc12":                   {"unknown||0|https://shop.example/r/abc12"},
		"body,permalink\nGood,javascript:alert(1)":                                {"unknown||0|"},
		"body,url\nGood,https://shop.example/k7\nStale,https://shop.example/k7":   {"unknown||0|", "unknown||0|"},
		`{"text": "Good", "replied_at": "2025-03-05", "helpful_votes": 3}`:        {answered},
		`{"text": "Good", "reply": "Secret words are here.", "helpful_votes": 3}`: {"true||3|"},
	} {
		rows := read(t, "-", content, Options{Keep: []string{"*"}})
		if diff := cmp.Diff(want, facts(rows)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", content, diff)
		}
		checkMessage(t, rows[0])
		if sent, _ := rows[0].Record(); strings.Contains(string(sent.Value), "Secret") {
			t.Errorf("%q was sent as %s", content, sent.Value)
		}
	}
	options := Options{Columns: map[Role][]string{Reply: {"a"}, ReplyTime: {"b"}, Votes: {"c"}}}
	rows := read(t, "a.csv", "text,a,b,c\nGood,We sent you a new one.,2025-03-05,3", options)
	if got := facts(rows); got[0] != answered || rows[0].Time.At.Year() > 1 {
		t.Errorf("the flags gave %q, written at %v", got, rows[0].Time)
	}
}

// Each file gives its ratings, and its last review as summary writes it, without the start of its text.
func TestExportsThatTheReleaseMisreadAreReadWithNoFlag(t *testing.T) {
	for name, want := range map[string][2]string{
		"takeout-maps.json":         {"5/5 1/5 3/5", "weak.||3/5|2025-05-21T10:00:00Z|Bistro Three||"},
		"outscraper.json":           {"5/5 1/5 3/5", "weak.||3/5|2025-05-21T10:00:00Z|Cafe One||"},
		"keyed-by-id.json":          {"- - -", "menus.|||2025-03-16T10:00:00Z|||language=english"},
		"feed-app-entry.json":       {"5/5 1/5 3/5", "ads.|Mixed|3/5|2025-05-21T10:00:00Z|||app_version=2.1"},
		"feed-one-entry.json":       {"5/5", "fast.|Handy|5/5|2025-03-14T10:00:00Z|||app_version=2.1"},
		"two-sided-stars.csv":       {"5/5 2/5 4/5", "|Decent|4/5|2025-04-02|||"},
		"place-as-title.csv":        {"1/5 2/5 1/5", "*|||1/5|null|Best Burgers||"},
		"stars-and-rating.csv":      {"5/5 1/5 4/5", "|Quay Hotel||"},
		"translated-column.csv":     {"1/5 5/5", "excellent.||5/5|2025-04-02T10:00:00Z|||language=en"},
		"choice-as-text.csv":        {strings.TrimSpace(strings.Repeat("- ", 30)), "Z|||"},
		"overall-prose.csv":         {"- - -", `us.\nPros: The templates are handy.\nCons: The search is weak.|||2024-05-20|||`},
		"guest-and-hotel-score.csv": {"9/10 4/10 7/10 10/10", "|10/10|2025-04|Moor Lodge||"},
		"powerreviews-page.json":    {"5/5 1/5 4/5", "short.|Fine|4/5|2025-03-27T10:00:00Z|Steel Kettle||"},
		"sparse-text-column.csv":    {"5/5 2/5 1/5 4/5", "breakfast.||4/5|2023-02-14T12:00:00Z||Google|"},
		"text-by-language.json":     {"5/5 1/5 4/5 3/5", "menu.||3/5|2025-02-17T08:15:00Z|Noodle Yard|Google Maps|"},
		"intercom-csat.json":        {"5/5 1/5 4/5", "7044|The answer was clear.||4/5|2025-03-27T11:00:00Z|||"},
		"typeform-answers.json":     {"9/10 3/10 7/10", "dull.||7/10|2025-03-16T10:02:00Z||other|"},
		"date-in-three-columns.csv": {"5/5 1/5 3/5", "|2023-12-27|Harbour Lodge||"},
		"product-unlisted-name.csv": {"- - - -", "|Blue Door Cafe||"},
		"no-header.txt":             {"- - - -", "confusing.|||null|||"},
		"list-cells.csv":            {"5/5 2/5 3/5", "room.|Decent|3/5|2019-10-14|||"},
		"read-more-glued.csv":       {"5/5 2/5 4/5 5/5", "screen|Super|5/5|null|||"},
		"title-repeats-body.csv":    {"4/5 5/5 1/5", "shop.||1/5|2025-10-02|canvas-tote||"},
	} {
		content, err := os.ReadFile(filepath.Join(testenv.Cases(t), "misread", name))
		testenv.Check(t, err)
		rows := read(t, name, string(content), Options{})
		var ratings []string
		for _, row := range rows {
			testenv.Check(t, errors.Join(append(row.Unknown, row.Err)...))
			if ratings = append(ratings, "-"); row.Rating != nil {
				ratings[len(ratings)-1] = fmt.Sprint(*row.Rating, "/", row.Scale())
			}
		}
		worded := len(slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Text == "" }))
		wantWorded, sparse := map[string]int{"choice-as-text.csv": 3, "place-as-title.csv": 2}[name]
		if last := summary(rows)[len(rows)-1]; strings.Join(ratings, " ") != want[0] ||
			!strings.HasSuffix(last, want[1]) ||
			sparse && worded != wantWorded ||
			!sparse && worded != len(rows) {
			t.Errorf("%s gave %q, %d texts, and last %s", name, ratings, worded, last)
		}
	}
}
