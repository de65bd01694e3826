package rest

import (
	"mime"
	"net/http"
	"path"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/library/archive"
)

// ArchiveRoutes list, download and delete archives. The store decides what the caller may see.
func ArchiveRoutes(store *archive.Store) []door.Route {
	return []door.Route{
		archiveRoute("GET /v1/archives", func(w http.ResponseWriter, r *http.Request) error {
			list, err := store.List(r.Context())
			if err == nil {
				door.WriteJSON(w, http.StatusOK, map[string]any{"archives": list})
			}
			return err
		}),
		archiveRoute("GET /v1/archives/{id}", opened(store, serveManifest)),
		archiveRoute("GET /v1/archives/{id}/zip", opened(store, serveZip)),
		archiveRoute("GET /v1/archives/{id}/files/{path...}", opened(store, serveFile)),
		archiveRoute("DELETE /v1/archives/{id}", func(w http.ResponseWriter, r *http.Request) error {
			err := store.Delete(r.Context(), r.PathValue("id"))
			if err == nil {
				w.WriteHeader(http.StatusNoContent)
			}
			return err
		}),
	}
}

type archiveHandler func(http.ResponseWriter, *http.Request) error

func archiveRoute(pattern string, serve archiveHandler) door.Route {
	return door.Route{Pattern: pattern, Handler: func(w http.ResponseWriter, r *http.Request) {
		// All of this came from the web, and must never run with the gateway's origin.
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if err := serve(w, r); err != nil {
			door.WriteError(w, fault.From(err))
		}
	}}
}

func opened(store *archive.Store, serve func(http.ResponseWriter, *http.Request, *archive.Archive) error) archiveHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		a, err := store.Get(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		defer a.Close()
		return serve(w, r, a)
	}
}

func serveManifest(w http.ResponseWriter, _ *http.Request, a *archive.Archive) error {
	door.WriteJSON(w, http.StatusOK, struct {
		archive.Manifest
		Combined string   `json:"combined"`
		Files    []string `json:"files"`
	}{*a.Manifest, archive.CombinedFile, a.Files()})
	return nil
}

func serveZip(w http.ResponseWriter, _ *http.Request, a *archive.Archive) error {
	attach(w, a.ID+".zip")
	if err := a.Zip(w); err != nil {
		panic(http.ErrAbortHandler) // the status is gone, and a short zip must not pass for a whole one
	}
	return nil
}

func serveFile(w http.ResponseWriter, r *http.Request, a *archive.Archive) error {
	file, err := a.Open(r.PathValue("path"))
	if err != nil {
		return err
	}
	defer file.Close()
	attach(w, path.Base(r.PathValue("path")))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

// attach marks the answer as a download, of a type in which a browser runs nothing.
func attach(w http.ResponseWriter, name string) {
	kind := "application/octet-stream"
	switch ending := path.Ext(name); ending {
	case ".md", ".txt", ".csv", ".tsv":
		kind = "text/plain; charset=utf-8"
	case ".zip", ".json":
		kind = "application/" + ending[1:]
	case ".png", ".jpg", ".gif", ".webp", ".avif":
		kind = mime.TypeByExtension(ending)
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
