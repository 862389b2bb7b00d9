package words

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWordsThatAreRunTogetherComeApart(t *testing.T) {
	for name, want := range map[string]string{
		"supportrepid": "support rep id", "reportsto": "reports to", "l_extendedprice": "l extended price", "ORDERDETAILS": "order details",
		"fleetmanagerid": "fleet manager id", "dockdate": "dock date", "ShipToID2": "ship to id 2",
		// Whole words stay whole.
		"candidate": "candidate", "discount": "discount", "paid": "paid", "update": "update", "prototype": "prototype",
		"shipper": "shipper", "airline": "airline", "corporate": "corporate", "größe": "grosse",
	} {
		if got := strings.Join(Apart(name), " "); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestSplittingLosesNoLetter(t *testing.T) {
	piece := rapid.OneOf(rapid.SampledFrom([]string{"order", "id", "no", "date", "Line", "s", "_"}), rapid.StringN(0, 4, -1))
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "pieces"), "")
		if got, want := strings.Join(Apart(name), ""), strings.Join(OfName(name), ""); got != want {
			t.Fatalf("%q became %q", want, got)
		}
	})
}
