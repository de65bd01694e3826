package xmltree

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"
)

// names lists what a walk meets if it stays out of each <b> and stops in each <c> after one child.
func names(n *Node, children func(*Node) iter.Seq[*Node]) string {
	found := "(" + n.Name + n.Data
	if n.Is("b") {
		return found + ")"
	}
	for c := range children(n) {
		found += names(c, children)
		if n.Is("c") {
			break
		}
	}
	return found + ")"
}

func FuzzStreamAgreesWithParse(f *testing.F) {
	f.Add("<a>1<b>2<a>3</a></b><c><a>4</a>5<a/></c>6</a><a>7</a>")
	f.Add("<a><c><b>1</a>2")
	f.Add("<a><a><b></c>1</a>2<c>3")
	f.Add("text")
	f.Fuzz(func(t *testing.T, text string) {
		var got, want string
		streamErr := Stream([]byte(text), math.MaxInt, func(root *Node) { got = names(root, (*Node).Consume) })
		root, parseErr := Parse([]byte(text), math.MaxInt)
		if root != nil {
			want = names(root, func(n *Node) iter.Seq[*Node] { return slices.Values(n.Nodes()) })
		}
		if fmt.Sprint(streamErr) != fmt.Sprint(parseErr) || root != nil && got != want {
			t.Errorf("got %s, %v; want %s, %v", got, streamErr, want, parseErr)
		}
	})
}

func TestWhatIsConsumedIsNotKept(t *testing.T) {
	var texts []string
	err := Stream([]byte("<a><p>1<i>2</i></p><b><p>3</p></b></a>"), math.MaxInt, func(root *Node) {
		for p := range root.ConsumeAll("p") {
			texts = append(texts, p.Text(), p.Child("i").Text())
		}
		texts = append(texts, root.Text())
	})
	if want := []string{"12", "2", "3", "", ""}; err != nil || !slices.Equal(texts, want) {
		t.Errorf("got %q, %v", texts, err)
	}
}
