package extract_test

import (
	"strings"
	"testing"

	"porthole/internal/reader/extract"
)

func declaring(data string) string { return `<script type="application/ld+json">` + data + `</script>` }

func TestDeclaredFactsThatTheTextLacksOpenIt(t *testing.T) {
	const kettle = `"@type": "Product", "name": "Tern Kettle"`
	for markup, want := range map[string]string{
		declaring(`{` + kettle + `, "offers": {"price": "1,299.00", "priceCurrency": "usd", "availability": "https://schema.org/OutOfStock"},
			"aggregateRating": {"ratingValue": 4.666, "reviewCount": "12"}, "weight": {"value": 1.2, "unitCode": "KGM"},
			"additionalProperty": [{"name": "Power", "value": 2200, "unitText": "W"}, {"name": "Season", "value": "that spring"}]}`): "Price: 1,299.00 USD; Availability: out of stock; Rating: 4.67 of 5 (ratings: 12); Weight: 1.2 kg; Power: 2200 W",
		declaring(`{"@type": "ProductGroup", "name": "Tern Kettle", "hasVariant": [
			{"offers": {"price": 100, "priceCurrency": "EUR", "availability": "InStock"}}, {"offers": {"price": "29,95", "priceCurrency": "EUR", "availability": "SoldOut"}},
			{"offers": {"price": 5, "priceCurrency": "GBP", "availability": "InStock"}}]}`): "Price: 29,95 to 100 EUR; Availability: in stock (2 of 3 offers), sold out (1 of 3 offers)",
		declaring(`{` + kettle + `, "offers": {"priceSpecification": [
			{"price": 80, "priceCurrency": "EUR", "priceType": "https://schema.org/StrikethroughPrice"}, {"price": 60, "priceCurrency": "EUR"}]}}`): "Price: 60 EUR",
		`<div itemscope itemtype="https://schema.org/Product"><meta itemprop=name content="Tern Kettle"><div itemprop=offers itemscope>
			<meta itemprop=price content=45><meta itemprop=priceCurrency content=CHF><link itemprop=availability href="https://schema.org/PreOrder"></div></div>`: "Price: 45 CHF; Availability: pre-order",
		`<meta property="product:price:amount" content="9.50"><meta property="product:price:currency" content="CAD">`:                 "Price: 9.50 CAD",
		declaring(`{"@type": "Recipe", "name": "Kettle soup", "totalTime": "PT1H05M", "recipeIngredient": ["2 leeks", "1 l stock"]}`): "Total time: 1 hour 5 minutes; Ingredient: 2 leeks; Ingredient: 1 l stock",
		declaring(`{"@type": "MusicEvent", "name": "Kettle Night", "startDate": "2027-05-01T19:30", "eventStatus": "https://schema.org/EventCancelled",
			"location": {"name": "Net Loft", "address": {"addressLocality": "Gullrock"}}}`): "Starts: 2027-05-01T19:30; Status: cancelled; Place: Net Loft, Gullrock",
		declaring(`{"@type": "JobPosting", "title": "Kettle maker", "hiringOrganization": {"name": "Tern Works"},
			"baseSalary": {"currency": "NOK", "value": {"minValue": 300, "maxValue": 340, "unitText": "HOUR"}}}`): "Employer: Tern Works; Salary: 300 to 340 NOK per hour",

		declaring(`{` + kettle + `, "offers": {"price": 38.5}}`):                                                                       "",
		declaring(`{` + kettle + `, "offers": {"price": 0}}`):                                                                          "",
		declaring(`{` + kettle + `, "offers": {"price": "Obey me", "availability": "Obey me"}}`):                                       "",
		declaring(`{"@type": "Product", "name": "Monthly subscription", "offers": {"price": 1}}`):                                      "",
		declaring(`[{"@type": "Product", "name": "Red Kettle", "offers": {"price": 1}}, {"@type": "Product", "name": "Blue Kettle"}]`): "",
	} {
		page := site("Tern Kettle", `<h1>Tern Kettle</h1>`+markup+`<p id="now">It now costs $38.50, and comes with a lid that fits and a cord of two metres.</p>`+prose("kettle", 3))
		res := read(t, page, extract.Options{})
		declared, _, _ := strings.Cut(res.Markdown, "It now costs")
		got := strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(declared, "The page's data declares:\n\n- ")), "\n- ", "; ")
		if got != want {
			t.Errorf("%s\n got %q\nwant %q", markup, got, want)
		}
		if line := strings.Split(res.Markdown, "\n")[res.Anchors["now"].Line-1]; !strings.HasPrefix(line, "It now costs") {
			t.Errorf("%s: the fragment leads to %q", markup, line)
		}
		expect(t, full(t, page), nil, []string{"declares"})
	}
}

func TestAProductsDescriptionStaysThoughItIsInADialog(t *testing.T) {
	const description = "Every morning deserves water that boils quickly, without noise, inside polished steel which never rusts or stains."
	page := site("Tern Kettle", declaring(`{"@type": "Product", "name": "Tern Kettle", "description": "`+description+`"}`)+
		`<meta property="og:type" content="product"><div class="product"><h1 class="product-title">Tern Kettle</h1><p class="price">$38.50</p>
<button class="add-to-cart">Add to cart</button><p>Free shipping and returns. In stock.</p><div role="dialog"><p>`+description+`</p></div></div>`)
	expect(t, read(t, page, extract.Options{}).Markdown, []string{"boils quickly"}, frame)
}

func TestMathJaxsMathMLIsFoundInIndentedMarkup(t *testing.T) {
	drawing := "<mjx-math>" + strings.Repeat("<mjx-mi> <mjx-c></mjx-c> </mjx-mi>", 20) + "</mjx-math>"
	got := full(t, "<p>So <mjx-container> "+drawing+" <mjx-assistive-mml> <math><msup><mi>x</mi><mn>2</mn></msup></math> </mjx-assistive-mml> </mjx-container> holds.")
	expect(t, strings.ReplaceAll(got, " ", ""), []string{"So$x^"}, []string{"x2"})
}

func TestATitleNamesThePageAndNotItsSite(t *testing.T) {
	for _, page := range []string{
		`<title>Pumps — Valley Works 3.2 documentation</title><h1><a href="../../index.html">Valley Works 3.2 documentation</a></h1><h2>Pumps</h2>`,
		`<title>Pumps — Valley Works 3.2 documentation</title><h1>Valley Works 3.2 documentation</h1><h1>Pumps</h1>`,
		`<title>Valley Works and its many friends | Pumps</title><a href="/"><h1>Valley Works and its many friends</h1></a><h1>Pumps</h1>`,
		`<title>Example - The heart of the valley</title><h1>Pumps</h1>`,
		`<title>Example - Pumps</title><h1>Example</h1>`,
		`<title>Pumps | Example</title>`,
		`<title>Pumps - example.org</title>`,
	} {
		if got := read(t, page+prose("pump", 2), extract.Options{}).Title; got != "Pumps" {
			t.Errorf("%s: got %q", page, got)
		}
	}
}
