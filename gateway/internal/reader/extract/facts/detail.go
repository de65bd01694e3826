package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/spell"
)

// properties are those of products, recipes, events and jobs that a reader asks for.
var properties = []struct {
	key, label string
	read       func(gjson.Result) string
}{
	{"brand", "Brand", words}, {"model", "Model", words}, {"color", "Colour", words}, {"material", "Material", words}, {"size", "Size", words},
	{"width", "Width", words}, {"height", "Height", words}, {"depth", "Depth", words}, {"weight", "Weight", words}, {"isbn", "ISBN", words},
	{"recipeYield", "Yield", words}, {"prepTime", "Preparation", duration}, {"cookTime", "Cooking", duration}, {"totalTime", "Total time", duration},
	{"nutrition.calories", "Calories", words},
	{"startDate", "Starts", words}, {"endDate", "Ends", words}, {"eventStatus", "Status", eventStatus}, {"location", "Place", place},
	{"hiringOrganization", "Employer", words}, {"jobLocation", "Place", place}, {"jobLocationType", "Workplace", words},
	{"employmentType", "Employment", words}, {"baseSalary", "Salary", salary}, {"validThrough", "Open until", words},
}

// minTelling is how many letters a value needs if its being in the text is to mean that the text has the fact.
const minTelling = 4

func details(subject gjson.Result) (facts []Fact) {
	for _, p := range properties {
		if value := subject.Get(p.key); value.Exists() {
			facts = append(facts, labelled(p.label, p.read(value)))
		}
	}
	return facts
}

// ingredients are given all or none, as a text that has most of them words the others differently.
func ingredients(recipe gjson.Result) (facts []Fact) {
	var isListed *bool
	isIn := func(page shown) bool {
		if isListed == nil {
			lacking := slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return page.hasWords(f.Value) })
			isListed = new(2*len(lacking) < len(facts))
		}
		return *isListed
	}
	for _, ingredient := range list(recipe.Get("recipeIngredient")) {
		facts = append(facts, Fact{"Ingredient", words(ingredient), isIn})
	}
	return facts
}

func specifications(subject gjson.Result) (facts []Fact) {
	for _, p := range list(subject.Get("additionalProperty")) {
		if name := words(p.Get("name")); name != "" {
			facts = append(facts, labelled(name, quantity(p)))
		}
	}
	return facts
}

func labelled(label, value string) Fact {
	return Fact{label, value, func(page shown) bool {
		sought := spell.Fold(value)
		if len(sought) < minTelling {
			sought = spell.Fold(label + value)
		}
		return strings.Contains(page.letters(), sought)
	}}
}

// units are the UN/CEFACT codes that shops use most.
var units = map[string]string{"MMT": "mm", "CMT": "cm", "MTR": "m", "INH": "in", "FOT": "ft", "GRM": "g", "KGM": "kg", "LBR": "lb", "ONZ": "oz", "MLT": "ml", "LTR": "l"}

// quantity is a value or a range, with its unit.
func quantity(q gjson.Result) string {
	value := cmp.Or(plain(q.Get("value")), joined(" to ", plain(q.Get("minValue")), plain(q.Get("maxValue"))))
	if value == "" {
		return ""
	}
	code := plain(q.Get("unitCode"))
	return joined(" ", value, cmp.Or(plain(q.Get("unitText")), units[code], code))
}

func salary(pay gjson.Result) string {
	if !pay.IsObject() {
		return plain(pay)
	}
	code, value := plain(pay.Get("currency")), pay.Get("value")
	if !value.IsObject() {
		value = pay
	}
	sum := cmp.Or(joined(" to ", plain(value.Get("minValue")), plain(value.Get("maxValue"))), plain(value.Get("value")))
	if sum == "" {
		return ""
	}
	return joined(" per ", joined(" ", sum, code), strings.ToLower(plain(value.Get("unitText"))))
}

var isoDuration = regexp.MustCompile(`^P(?:0+Y)?(?:0+M)?(?:0*(\d*)D)?(?:T(?:0*(\d*)H)?(?:0*(\d*)M)?(?:0*(\d*)(?:\.\d+)?S)?)?$`)

// duration spells out one such as PT1H30M. Any other text stays as it is.
func duration(value gjson.Result) string {
	found := isoDuration.FindStringSubmatch(plain(value))
	if found == nil {
		return plain(value)
	}
	var parts []string
	for i, unit := range []string{"days", "hours", "minutes", "seconds"} {
		if count := found[i+1]; count == "1" {
			parts = append(parts, "1 "+strings.TrimSuffix(unit, "s"))
		} else if count != "" {
			parts = append(parts, count+" "+unit)
		}
	}
	return strings.Join(parts, " ")
}

func eventStatus(status gjson.Result) string {
	return map[string]string{
		"EventCancelled": "cancelled", "EventPostponed": "postponed", "EventRescheduled": "rescheduled", "EventMovedOnline": "moved online",
	}[lastName(plain(status))]
}

// maxPlaces is how many of a job's or an event's places are named.
const maxPlaces = 5

func place(value gjson.Result) string {
	var places []string
	for i, at := range list(value) {
		if i == maxPlaces {
			return strings.Join(places, "; ") + "; and others"
		}
		parts := []string{words(at), plain(at.Get("address"))}
		for _, key := range []string{"streetAddress", "addressLocality", "addressRegion", "addressCountry"} {
			parts = append(parts, words(at.Get("address."+key)))
		}
		places = append(places, joined(", ", parts...))
	}
	return joined("; ", places...)
}
