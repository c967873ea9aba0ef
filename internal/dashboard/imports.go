package dashboard

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"opine/internal/importing"
)

const (
	// uploadStall is how long an upload may send nothing.
	uploadStall = time.Minute
	// previewWait is how long a request waits for a large file to be read, before it says to ask again.
	previewWait = 5 * time.Second
)

type importHistory struct {
	Imports  []importing.ListedImport `json:"imports" doc:"The latest first"`
	Refusal  string                   `json:"refusal" doc:"Why this user cannot import a file now, or empty"`
	MaxBytes int64                    `json:"max_bytes" doc:"The most that an upload may hold"`
}

type upload struct {
	ID      string                 `json:"id"`
	Name    string                 `json:"name"`
	Bytes   int64                  `json:"bytes"`
	Preview *importing.FilePreview `json:"preview,omitempty" doc:"Left out while the file is being read: ask again"`
}

// ByID names an upload or an import.
type ByID struct {
	ID string `path:"id" maxLength:"100"`
}

type importID struct {
	Import string `json:"import"`
}

// fileToUpload has no Body, which Huma would hold in memory.
type fileToUpload struct {
	Name string `query:"name" required:"true" maxLength:"1000" doc:"The file's name"`

	request  *http.Request
	response http.ResponseWriter
}

func (f *fileToUpload) Resolve(ctx huma.Context) []error {
	f.request, f.response = humago.Unwrap(ctx)
	return nil
}

// Read gives up on a sender that has stalled, however long the whole file takes.
func (f *fileToUpload) Read(into []byte) (int, error) {
	_ = http.NewResponseController(f.response).SetReadDeadline(time.Now().Add(uploadStall)) // Tests have none.
	return f.request.Body.Read(into)
}

func (a api) imports() {
	route(a, "GET /api/imports", "The history of imports", a.importHistory)
	receive := operation(
		"POST /api/uploads",
		"Upload a file of reviews, to see how it is read. Nothing is imported yet",
	)
	receive.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"application/octet-stream": {}}}
	importRoute(a, receive, a.receive)
	importRoute(a, operation("GET /api/uploads/{id}", "How an upload is read"),
		func(ctx context.Context, in *ByID) (upload, error) { return a.previewUpload(ctx, in.ID, nil) })
	importRoute(a, operation("PUT /api/uploads/{id}", "Read it with other choices"),
		func(ctx context.Context, in *struct {
			ByID
			Body importing.Reading
		},
		) (upload, error) {
			return a.previewUpload(ctx, in.ID, &in.Body)
		})
	importRoute(a, operation("DELETE /api/uploads/{id}", "Discard it"),
		func(_ context.Context, in *ByID) (struct{}, error) {
			if found, err := a.uploads.Find(in.ID); err == nil {
				found.Discard()
			}
			return struct{}{}, nil
		})
	importRoute(a, operation("POST /api/uploads/{id}/import", "Import it as it is read now"),
		func(ctx context.Context, in *ByID) (started importID, _ error) {
			found, err := a.uploads.Find(in.ID)
			if err == nil {
				started.Import, err = found.Import(ctx, author(ctx))
			}
			return started, err
		})
	importRoute(a, operation("POST /api/imports/{id}/undo", "Undo an import, for good"),
		func(ctx context.Context, in *ByID) (importID, error) {
			_, err := importing.Undo(ctx, a.db, in.ID, author(ctx))
			return importID{in.ID}, err
		})
}

// importRoute is [route] for users who may import. It takes no turn, since it mostly waits for a file.
func importRoute[In, Out any](a api, op huma.Operation, answer func(context.Context, *In) (Out, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*struct{ Body Out }, error) {
		if refusal := a.refuseImports(ctx); refusal != "" {
			return nil, huma.Error403Forbidden(refusal)
		}
		out, err := answer(ctx, in)
		for cause, status := range map[error]int{
			importing.ErrTooLarge: http.StatusRequestEntityTooLarge, importing.ErrNotSaved: http.StatusInsufficientStorage,
			importing.ErrNoWorker: http.StatusServiceUnavailable, importing.ErrCrowded: http.StatusServiceUnavailable,
			importing.ErrGone: http.StatusNotFound, importing.ErrUnknown: http.StatusNotFound,
			importing.ErrNotReady: http.StatusConflict,
		} {
			if errors.Is(err, cause) {
				return nil, huma.NewError(status, err.Error())
			}
		}
		if err != nil {
			return nil, a.explain(ctx, err)
		}
		return &struct{ Body Out }{out}, nil
	})
}

// refuseImports says why the user may neither import nor undo, or is empty.
func (a api) refuseImports(ctx context.Context) string {
	switch u := user(ctx); {
	case u.Sample:
		return "this dashboard shows the sample. Your own reviews go to the one at own/"
	case !u.MayEdit:
		return "only an editor may import files and undo imports"
	case !u.MayImport:
		return "importing is switched off, since other machines can reach this dashboard. " +
			"To switch it on, start it with --allow-imports"
	}
	return ""
}

func (a api) importHistory(ctx context.Context, _ *struct{}) (importHistory, error) {
	h := importHistory{
		Imports:  []importing.ListedImport{},
		Refusal:  a.refuseImports(ctx),
		MaxBytes: importing.MaxUploadBytes,
	}
	if h.Refusal == "" {
		if err := a.uploads.CheckWorkers(ctx); errors.Is(err, importing.ErrNoWorker) {
			h.Refusal = err.Error()
		}
	}
	imports, err := importing.List(ctx, a.db)
	if err == nil {
		h.Imports = imports
	} else if a.unused(ctx, err) && !a.outdated(ctx, err) {
		err = nil
	}
	return h, err
}

func (a api) receive(ctx context.Context, in *fileToUpload) (upload, error) {
	if in.request.ContentLength > importing.MaxUploadBytes {
		return upload{}, importing.ErrTooLarge
	}
	if err := a.uploads.CheckWorkers(ctx); err != nil {
		return upload{}, err
	}
	saved, err := a.uploads.Receive(in.Name, in)
	if err != nil {
		return upload{}, err
	}
	return upload{ID: saved.ID, Name: saved.Name, Bytes: saved.Bytes}, nil
}

// previewUpload first starts another reading, if it is given one.
func (a api) previewUpload(ctx context.Context, id string, reading *importing.Reading) (upload, error) {
	found, err := a.uploads.Find(id)
	if err == nil && reading != nil {
		err = found.Read(*reading)
	}
	if err != nil {
		return upload{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, previewWait)
	defer cancel()
	return upload{ID: found.ID, Name: found.Name, Bytes: found.Bytes, Preview: found.Preview(ctx)}, nil
}
