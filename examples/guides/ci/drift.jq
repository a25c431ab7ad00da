def records:
  [ (.record_sets // {} | to_entries[] | "\(.key) \(.value.values[])"),
    (.records // [] | .[] | "\(.name) \(.type) \(.content)"),
    "\(.name) \(.type) \(.content // (.values // [])[])" ];

.resource_drift[]? | select(.type | startswith("hover_"))
| (.change.before | records) as $before | (.change.after | records) as $after
| "Drift: \(.address) was changed outside Terraform, not by this pull request.",
  (($after - $before)[] | "  added at Hover: \(.)"),
  (($before - $after)[] | "  removed at Hover: \(.)"),
  "The plan reverses this, unless the configuration now says the same.\n"
