package passage

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"porthole/internal/text/window"
)

func TestAbsentNames(t *testing.T) {
	const md = "# Paths\n\nPath.mkdir(parents=False)\n: Makes a folder. Copy into it with `move`, or see [max\\_retries](https://docs.example/#Path.copy_into).\n\n--[no-]verify\n: Runs **git**-check. Then f.read(), open().read() or Path.read_text() can force it to exist.\n\nparent\n: The folder above.\n"
	for query, want := range map[string]string{
		"what does Path.copy_into do": "Path.copy_into", "copy_into() or --force": "copy_into() --force", "Path.copy": "Path.copy", "folders in PostgreSQL": "PostgreSQL",
		"pathlib.Path.mkdir": "", "Path.move": "", "maxRetries": "", "MAX_RETRIES": "", "--no-verify --verify": "", "mkdir()": "",
		"Path.read()": "Path.read()", "Path.read_tex": "Path.read_tex", "os.path.exist": "os.path.exist",
		"Path.parent": "", "p.read_text()": "", "save my_dict from www.example.org as my_notes.txt": "",
		"e.g. built-in folders, like notes.txt, in 3.11": "",
	} {
		found, _, _ := Ranker{}.SelectFrom(t.Context(), Source{Markdown: md, Drop: window.DropAbsolute}, asking(query, 2000))
		if got := strings.Join(found.Absent, " "); got != want || slices.ContainsFunc(found.Absent, isCode) && !found.Weak() {
			t.Errorf("%q: absent %q, confidence %.2f", query, got, found.Confidence)
		}
	}
}

func TestAPageAboutAnotherSubject(t *testing.T) {
	pages := map[string]Source{
		"https://docs.example/a":            {Title: "UPSERT", Markdown: strings.Repeat("An upsert in SQLite is an insert that may update. ", 9) + "It follows the syntax of PostgreSQL, even on Monday."},
		"https://www.postgresql.example/b":  {Title: "INSERT", Markdown: "The clause makes an upsert of it."},
		"https://sqlite.example/d":          {Title: "UPSERT", Markdown: "In SQLite, as in PostgreSQL, it is a clause."},
		"https://blog.example/c":            {Title: "Notes", Markdown: "With PostgreSQL's upsert, unlike that of MySQL, the target is named."},
		"https://blog.example/flask-routes": {Title: "Routes", Markdown: "Routes in Flask are functions, as they are not in Django. With Flask you use Flask alone, and Flask does the rest."},
	}
	for question, want := range map[string]string{
		"upsert in PostgreSQL": "/b /c", "postgres upsert": "/b /c", "upsert in sqlite": "/a /d", "PostgreSQL or SQLite upsert": "/a /b /c /d",
		"django routes": "/flask-routes", "upsert in MySQL": "/c", "upsert on a Monday": "/a", "how does an upsert work": "/a /b /c /d /flask-routes", "Upsert Syntax": "/a /b /c /d /flask-routes",
	} {
		var paths, about []string
		var mentions []Mentions
		for address, source := range pages {
			u, _ := url.Parse(address)
			paths, mentions = append(paths, u.Path), append(mentions, CountMentions(question, u, source))
		}
		for i, m := range mentions {
			if m.IsAbout(Subjects(question, mentions), mentions) {
				about = append(about, paths[i])
			}
		}
		if slices.Sort(about); strings.Join(about, " ") != want {
			t.Errorf("%q, with subjects %q: about it are %q", question, Subjects(question, mentions), about)
		}
	}
}
