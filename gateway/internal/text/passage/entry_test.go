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
		"item":         {"- `PAINT`\n  : " + middle + " " + answer, "PAINT"},
		"long item":    {"- `PAINT`()\n\n  " + middle + "\n\n  " + answer, "PAINT()"},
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

func TestAPronounBringsWhatItStandsFor(t *testing.T) {
	const want = "The flag SW_HIDE is offered as well. It is used when a zebra is near."
	if got := Join(checked(t, filler(20)+"Windows can be shown in many ways. "+want+"\n\n"+filler(20), "zebra near", len(want))); got != want {
		t.Errorf("got %q", got)
	}
}

func TestThePlaceIsGivenAgainAfterAnEntry(t *testing.T) {
	md := "## Coats\n\n--zebra\n: Paints zebra stripes.\n\n" + filler(3) + "Every zebra has stripes of its own.\n"
	if got := Format(checked(t, md, "zebra stripes", 70)); strings.Count(got, "] Coats\n") != 2 {
		t.Errorf("got %q", got)
	}
}

func TestShortTermsSurviveInAHugeText(t *testing.T) {
	l := divide(t.Context(), Source{Markdown: strings.Repeat("-a\n: "+filler(20), 20)}, 1000, 300)
	terms := 0
	for i := range l.units {
		terms += int(flag(l.isTerm(i) && l.label(i) == "-a"))
	}
	if terms != 20 {
		t.Errorf("got %d terms", terms)
	}
}
