package explain

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var trials = flag.Int("trials", 2, "generated data sets, in each layout")

// attributes are those of a generated sale. The first two are a shop's, the third an order's and the last a product's.
var attributes = [4]struct {
	name string
	size int
}{{"region", 5}, {"format", 3}, {"channel", 3}, {"category", 6}}

// plantedCause has a value for one or two attributes, and -1 for the others.
type plantedCause struct {
	values [4]int
	factor float64
	inSize bool
}

func valueName(attribute, value int) string {
	return fmt.Sprintf("%s %c", attributes[attribute].name, 'A'+value)
}

func (p plantedCause) String() string {
	var names []string
	for attribute, value := range p.values {
		if value >= 0 {
			names = append(names, valueName(attribute, value))
		}
	}
	return strings.Join(slices.Sorted(slices.Values(names)), " & ")
}

func (p plantedCause) covers(values [4]int) bool {
	for attribute, value := range p.values {
		if value >= 0 && values[attribute] != value {
			return false
		}
	}
	return true
}

func plant(random *rand.Rand, count int) (causes []plantedCause) {
	for len(causes) < count {
		p := plantedCause{values: [4]int{-1, -1, -1, -1}, factor: 0.2 + 0.4*random.Float64(), inSize: random.IntN(2) == 0}
		for _, attribute := range random.Perm(4)[:1+random.IntN(2)] {
			p.values[attribute] = random.IntN(attributes[attribute].size)
		}
		if !slices.ContainsFunc(causes, func(other plantedCause) bool { return other.covers(p.values) || p.covers(other.values) }) {
			causes = append(causes, p)
		}
	}
	return causes
}

// generate writes three months of growing sales, both as a star and flat. The causes are planted in the last.
func generate(random *rand.Rand, causes []plantedCause) (star, flat []string) {
	var shops, products, orders, lines, sales strings.Builder
	for id := range 30 {
		fmt.Fprintf(&shops, "%d,Shop %d,%s,%s\n", id+1, id+1, valueName(0, id%5), valueName(1, id%3))
		fmt.Fprintf(&products, "%d,Product %d,%s\n", id+101, id+1, valueName(3, id%6))
	}
	skewed := func(size int) int { return int(float64(size) * math.Pow(random.Float64(), 1.5)) }
	for order, month := 1000, 4; month <= 6; month++ {
		for range 2000 + 100*month {
			order++
			shop, channel, day := skewed(30), skewed(3), fmt.Sprintf("2024-%02d-%02d", month, 1+random.IntN(30+month%2))
			fmt.Fprintf(&orders, "%d,%d,%s,%s\n", order, shop+1, day, valueName(2, channel))
			for _, product := range random.Perm(30)[:1+random.IntN(3)] {
				amount, isSold := float64(10+product)*math.Exp(0.5*random.NormFloat64()), true
				for _, p := range causes {
					if isHit := month == 6 && p.covers([4]int{shop % 5, shop % 3, channel, product % 6}); isHit && p.inSize {
						amount *= p.factor
					} else if isHit && random.Float64() > p.factor {
						isSold = false
					}
				}
				if isSold {
					fmt.Fprintf(&lines, "%d,%d,%.2f\n", order, product+101, amount)
					fmt.Fprintf(&sales, "%d,%s,%s,%s,%s,%s,%.2f\n",
						order, day, valueName(0, shop%5), valueName(1, shop%3), valueName(2, channel), valueName(3, product%6), amount)
				}
			}
		}
	}
	return []string{
		"shops.csv", "shop_id,name,region,format\n" + shops.String(), "products.csv", "product_id,name,category\n" + products.String(),
		"orders.csv", "order_id,shop_id,order_date,channel\n" + orders.String(),
		"order_lines.csv", "order_id,product_id,amount\n" + lines.String(),
	}, []string{"sales.csv", "order_id,order_date,region,format,channel,category,amount\n" + sales.String()}
}

func TestCausesPlantedInFilesAreFound(t *testing.T) {
	var right, named, planted, alarms int
	for trial := range *trials {
		random := rand.New(rand.NewPCG(uint64(trial), 21))
		causes := plant(random, 1+trial%3)
		star, flat := generate(random, causes)
		for _, files := range [][]string{star, flat} {
			v := folder(t, files...)
			found := why(t, v, WhyRequest{Metric: "sum(amount)", Period: "2024-06"}).Causes
			for _, c := range found {
				var names []string
				for _, attribute := range c.Segment {
					names = append(names, fmt.Sprint(attribute.Value))
				}
				slices.Sort(names)
				if slices.ContainsFunc(causes, func(p plantedCause) bool { return p.String() == strings.Join(names, " & ") }) {
					right++
				}
			}
			t.Log(causes, labels(found))
			named, planted = named+len(found), planted+len(causes)
			inNoise := why(t, v, WhyRequest{Metric: "sum(amount)", Period: "2024-05"}).Causes
			alarms += min(1, len(inNoise))
			for _, c := range inNoise {
				t.Logf("noise gave %s, with a chance of %.2g", c.Label, c.Chance)
			}
		}
	}
	f1, alarmRate := 2*float64(right)/float64(named+planted), float64(alarms)/float64(2**trials)
	t.Logf("F1 %.3f, alarms %.1f%%", f1, 100*alarmRate)
	// In a short run, one alarm says nothing about the rate.
	if f1 < 0.9 || alarms > 1 && alarmRate >= 0.05 {
		t.Fail()
	}
}
