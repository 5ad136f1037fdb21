"""The report: what is kept of a run for it, how runs compare, and the page."""
