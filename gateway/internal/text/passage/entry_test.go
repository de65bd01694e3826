package passage

import (
	"strings"
	"testing"
)

func TestAPassageBringsItsTerm(t *testing.T) {
	const middle, answer = "It changes how the daemon behaves at night. Most people leave it alone. Older releases lacked it.", "Zebra stripes default to false."
	for name, c := range map[string]struct{ entry, term string }{
		"definition":   {"core.stripes\n: " + middle + " " + answer, "core.stripes"},
		"indented":     {"core.stripes\n: " + middle + "\n\n  " + answer, "core.stripes"},
		"two terms":    {"-s\n\n--paint\n: " + middle + " " + answer, "-s --paint"},
		"signature":    {"Coat.paint(self, colour=None)\n\n" + middle + "\n\n" + answer, "Coat.paint(self, colour=None)"},
		"code":         {"`paint_coat` ( *`id`* `integer` ) → `boolean`\n\n" + middle + "\n\n" + answer, "paint_coat ( id integer ) → boolean"},
		"heading":      {"### `PAINT_COAT`\n\n" + middle + "\n\n" + answer, "PAINT_COAT"},
		"after a note": {"Coat.paint()\n\n" + middle + "\n\nNote\n\nIt is slow on most days.\n\n" + answer, "Coat.paint()"},
	} {
		t.Run(name, func(t *testing.T) {
			md := "other.setting\n: Nothing of note is here.\n\n" + c.entry + "\n\nlast.setting\n: Nor is anything here.\n"
			got := checked(t, md, "zebra default", len(c.term+separator+answer)+5)
			if Join(got) != c.term+separator+answer || !strings.HasSuffix(Format(got), " "+c.term+"\n"+answer) {
				t.Errorf("got %q\n%s", Join(got), Format(got))
			}
		})
	}
}

func TestTextAfterADefinitionHasNoTerm(t *testing.T) {
	md := "--paint\n: Paints the coat at once.\n\n" + filler(3) + "Zebra stripes default to false.\n"
	if got := checked(t, md, "zebra default", 60); len(got) != 1 || got[0].Term != "" {
		t.Errorf("got %+v", got)
	}
}

func TestALeadInBringsWhatItLeadsTo(t *testing.T) {
	const leadIn = "To feed a zebra, do this:\n\n"
	for name, led := range map[string]string{
		"code": "```sh\nhay --more\n```", "list": "- open the gate\n- bring some hay\n- close it again",
		"table": "| Day | Hay |\n|---|---|\n| Monday | 4 kg |\n| Friday | 5 kg |", "quotation": "> Bring plenty of hay.",
	} {
		if got := Join(checked(t, filler(30)+leadIn+led+"\n\n"+filler(30), "feed zebra", len(leadIn+led)+2)); got != leadIn+led {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
