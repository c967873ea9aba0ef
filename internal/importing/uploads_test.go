package importing

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/testenv"
)

func TestAnUploadIsShownCorrectedImportedAndItsChoicesRemembered(t *testing.T) {
	s, ctx := newShop(t), t.Context()
	uploads := NewUploads(s.db, s.topic.Topic(), func(topic string) (*kafka.Client, error) {
		return servers.Client(t, topic), nil
	}, zap.NewNop())
	defer uploads.Close()
	receive := func(name, content string) (*Upload, *FilePreview) {
		t.Helper()
		upload, err := uploads.Receive(name, strings.NewReader(content))
		testenv.Check(t, err)
		return upload, upload.Preview(ctx)
	}

	manifest := map[string][]byte{"manifest.json": []byte(`{"languages": ["en"]}`)}
	testenv.Check(t, s.db.SaveBundle(ctx, s.version.Bundle, manifest))
	french, shown := receive("avis.txt", "Je suis très déçu.\nNous avons trop attendu.\nLa chambre est très propre.\n")
	if a := shown.Unread; a == nil || !strings.HasPrefix(a.Why, "100% of the reviews are in French") ||
		!strings.Contains(a.Command, "--model multilingual") {
		t.Errorf("%s gets the advice %+v", french.Name, a)
	}

	const header = "id,date,zz,text\n"
	upload, p := receive(
		"../may.csv",
		header+"a,03/04/2026,Kettle,Too <b>loud</b>\nb,05/04/2026,Toaster,Fine\nc,1,2,3,4,5",
	)
	if _, err := upload.Import(ctx, "kim"); !errors.Is(err, ErrNoWorker) {
		t.Errorf("without a worker: %v", err)
	}
	beat := func() {
		testenv.Check(
			t,
			s.db.SaveHeartbeat(ctx, store.Worker{ID: uuid.New(), Topics: []string{s.topic.Topic()}}, false),
		)
	}
	beat()
	if _, err := upload.Import(
		ctx,
		"kim",
	); !errors.Is(err, ErrNotReady) ||
		!strings.Contains(p.Error, "--date-order") ||
		len(p.Columns) != 4 {
		t.Errorf("with dates in no clear order: %v, and %+v", err, p)
	}
	choices := Reading{
		Columns:   map[export.Role][]string{export.Product: {"zz"}, export.Text: {"text"}},
		DateOrder: "dmy", ExportedAt: "2026-05-01", Encoding: "windows-1252",
	}
	testenv.Check(t, upload.Read(choices))
	if p = upload.Preview(
		ctx,
	); p.Error != "" || p.Reviews != 2 || len(p.Faults) != 1 || p.First[0].Text != "Too loud" ||
		p.First[0].Time != "2026-04-03" ||
		p.First[1].Product != "Toaster" {
		t.Fatalf("with choices: %+v", p)
	}
	beat()
	id, err := upload.Import(ctx, "kim")
	testenv.Check(t, err)
	if _, err := upload.Import(ctx, "kim"); !errors.Is(err, ErrGone) {
		t.Errorf("importing it twice: %v", err)
	}
	testenv.Eventually(t, "it is sent", func() bool { return s.listed(id).State == Scoring })
	s.work()
	s.expect("SELECT id, product, day FROM reviews", "a|Kettle|2026-04-03", "b|Toaster|2026-04-05")
	if got := s.listed(id); got.File != "may.csv" || got.Author != "kim" || got.Rejected != 1 || got.Scored != 2 {
		t.Errorf("the history has %+v", got)
	}

	const june = header + "d,01/06/2026,Kettle,Café leaks"
	if _, p = receive("june.csv", june); p.RememberedFrom != "may.csv" || p.Reading.ExportedAt != "" ||
		p.Reviews != 1 || p.First[0].Product != "Kettle" || p.First[0].Time != "2026-06-01" ||
		p.First[0].Text != "Café leaks" {
		t.Errorf("next month: %+v", p)
	}
	const july = "id,date,zz,text,tip\nf,01/07/2026,Kettle,Leaks,Ask for the one with the steel lid."
	if _, p = receive("july.csv", july); p.RememberedFrom != "may.csv" || p.Doubt == nil {
		t.Errorf("a new column of prose: %+v", p)
	}
	if _, p = receive("other.csv", "id,stars,text\ne,5,Good"); p.RememberedFrom != "" || p.Reviews != 1 {
		t.Errorf("another layout: %+v", p)
	}
	s.undo(id)
	if _, p = receive("june.csv", june); p.RememberedFrom != "" {
		t.Errorf("the choices of an undone import: %+v", p)
	}

	// Closed tabs leave uploads behind, and a broken connection half a file. Neither fills the disk.
	for range mostUploads {
		receive("left.csv", june)
	}
	_, err = uploads.Receive("half.csv", io.MultiReader(strings.NewReader(june), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if !errors.Is(err, ErrNotSaved) {
		t.Errorf("half a file: %v", err)
	}
	testenv.Eventually(t, "only those that wait are left", func() bool {
		left, _ := os.ReadDir(uploads.folder.Path)
		return len(left) == mostUploads-1
	})
}
