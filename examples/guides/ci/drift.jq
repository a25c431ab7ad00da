def records:
  [ (.record_sets // {} | to_entries[] | { set: .key, value: .value.values[], ttl: .value.ttl }),
    ((.records // [])[], . | { set: "\(.name) \(.type)", value: (.content // (.values // [])[]), ttl }) ];

.resource_drift[]? | select(.type | startswith("hover_"))
| (.change.before | records) as $before | (.change.after | records) as $after
| ([.change.before_sensitive, .change.after_sensitive] | any(..; . == true)) as $sensitive
| def line: "\(.set) \(if $sensitive then "(sensitive)" else .value end) (ttl \(.ttl // 900))";
  "Drift: \(.address) was changed outside Terraform, not by this pull request.",
  (($before - $after)[] | "  removed at Hover: \(line)"),
  (($after - $before)[] | "  added at Hover: \(line)"),
  "The plan reverses this, unless the configuration now says the same.\n"
