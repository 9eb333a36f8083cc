problem_format_version: 2025-09
type: multi-pass
limits: {time_limit: 5}
