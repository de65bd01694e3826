package dropin

import (
	"strings"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job/fetch"
	"porthole/internal/testkit"
)

func TestAPageThatIsTooCostlyToConvertFailsAlone(t *testing.T) {
	ctx, end := budget.New(budget.Config{Memory: 256_000_000}).Begin(t.Context(), "ada", true)
	defer end()
	var costly, usual fetch.Page
	costly.Content, usual.Content = strings.Repeat("- a\n", 100_000), "*a*"
	if Plain(ctx, &costly) != "" || HTML(ctx, &usual) != "<p><em>a</em></p>\n" || usual.Error != nil {
		t.Errorf("got %v and %v", costly.Error, usual.Error)
	}
	testkit.WantFault(t, costly.Error, fault.TooLarge, "PORTHOLE_MEMORY")
}
