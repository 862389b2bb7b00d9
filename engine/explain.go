package engine

import "joinery/engine/internal/explain"

type (
	// Explanation is why a metric changed.
	Explanation = explain.Explanation
	// Overview is how the main metrics stand.
	Overview = explain.Overview
	// Standing is one metric of an overview.
	Standing = explain.Standing
	// Summary is a result's sentences, table and findings.
	Summary = explain.Summary
	// Movement is a figure in two periods.
	Movement = explain.Movement
	// Mover is a segment of the rows, and how it changed.
	Mover = explain.Mover
	// Cause is a segment that moved otherwise than the rest.
	Cause = explain.Cause
	// ChangeStep is a part of a change.
	ChangeStep = explain.Step
)
