package report

import (
	"slices"
	"strings"

	"joinery/engine/internal/explain"
	"joinery/engine/internal/period"
)

// whyRequests are what the file's why blocks ask. One that cannot be read is reported when it is run.
func (run runner) whyRequests(p *parameters) (requests []explain.WhyRequest) {
	for _, b := range run.blocks {
		if settings, err := b.settings(p); b.kind == whyBlock && err == nil {
			requests = append(requests, run.requestOf(settings))
		}
	}
	return requests
}

func (run runner) requestOf(settings map[string]string) explain.WhyRequest {
	request := explain.WhyRequest{Metric: settings["metric"], Period: settings["period"], Versus: settings["versus"], Where: settings["where"]}
	if request.Period == "" && run.period != nil {
		request.Period = run.period.String()
	}
	return request
}

// isAmong reports whether one of some requests gives the same explanation as an overview has. It was asked for as own.
func (run runner) isAmong(x *explain.Explanation, own explain.WhyRequest, requests []explain.WhyRequest) bool {
	names := func(text string, p period.Period) bool {
		parsed, err := parserOf(run.view).Parse(text)
		return err == nil && parsed.String() == p.String()
	}
	return slices.ContainsFunc(requests, func(r explain.WhyRequest) bool {
		isSameMetric := strings.EqualFold(r.Metric, x.Request.Metric) || strings.EqualFold(r.Metric, x.Metric)
		isSamePeriod := r.Period == own.Period || names(r.Period, x.Period)
		return isSameMetric && isSamePeriod && r.Where == own.Where && (r.Versus == "" || names(r.Versus, x.Versus))
	})
}
