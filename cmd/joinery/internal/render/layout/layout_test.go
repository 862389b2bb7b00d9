package layout

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func anyGraph(t *rapid.T) ([]Box, []Line) {
	boxes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Box {
		return Box{Width: float64(rapid.IntRange(40, 300).Draw(t, "width")), Height: float64(rapid.IntRange(30, 700).Draw(t, "height"))}
	}), 1, 40).Draw(t, "boxes")
	port := rapid.Custom(func(t *rapid.T) Port {
		box := rapid.IntRange(0, len(boxes)-1).Draw(t, "box")
		return Port{box, float64(rapid.IntRange(0, int(boxes[box].Height)).Draw(t, "offset"))}
	})
	return boxes, rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Line {
		return Line{From: port.Draw(t, "from"), To: port.Draw(t, "to")}
	}), 0, 70).Draw(t, "lines")
}

// spanning is the rectangle with two given corners. A stretch of line stays within it, however it curves.
func spanning(a, b Point) Box {
	corner := Point{min(a.X, b.X), min(a.Y, b.Y)}
	return Box{corner, max(a.X, b.X) - corner.X, max(a.Y, b.Y) - corner.Y}
}

func overlap(a, b Box) bool {
	const rounding = 1e-6
	return a.X+rounding < b.X+b.Width && b.X+rounding < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height
}

func TestNothingOverlapsAndLinesMeetTheirPorts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		boxes, lines := anyGraph(t)
		width, height := Arrange(boxes, lines)
		for i, box := range boxes {
			if box.X < 0 || box.Y < 0 || box.X+box.Width > width || box.Y+box.Height > height+1 {
				t.Fatalf("%v is outside %g by %g", box, width, height)
			}
			if slices.ContainsFunc(boxes[:i], func(other Box) bool { return overlap(box, other) }) {
				t.Fatalf("%v overlaps another box", box)
			}
		}
		for _, line := range lines {
			for end, port := range []Port{line.From, line.To} {
				point, box := line.Points[end*(len(line.Points)-1)], boxes[port.Box]
				if point.Y != box.Y+port.Offset || point.X != box.X && point.X != box.X+box.Width {
					t.Fatalf("%v does not end at the side of %v", line, box)
				}
			}
			for i, point := range line.Points[1:] {
				if slices.ContainsFunc(boxes, func(box Box) bool { return overlap(box, spanning(line.Points[i], point)) }) {
					t.Fatalf("%v runs through a box", line)
				}
			}
		}
	})
}

func TestTheSameGraphGivesTheSamePicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		boxes, lines := anyGraph(t)
		otherBoxes, otherLines := slices.Clone(boxes), slices.Clone(lines)
		Arrange(boxes, lines)
		Arrange(otherBoxes, otherLines)
		if !reflect.DeepEqual(boxes, otherBoxes) || !reflect.DeepEqual(lines, otherLines) {
			t.Fatal("two layouts differ")
		}
	})
}

func TestAStarIsNotOneTallColumn(t *testing.T) {
	boxes, lines := slices.Repeat([]Box{{Width: 150, Height: 100}}, 201), []Line{}
	for i := range 200 {
		lines = append(lines, Line{From: Port{Box: i + 1}, To: Port{Box: 0}})
	}
	if width, height := Arrange(boxes, lines); height > 2*width || width > 3*height {
		t.Errorf("the picture is %g by %g", width, height)
	}
}
