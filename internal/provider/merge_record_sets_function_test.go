package provider

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/stretchr/testify/require"
)

// BenchmarkMergeRecordSets has many small sets, and one to which every argument adds.
func BenchmarkMergeRecordSets(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		var argumentTypes []attr.Type
		var arguments []attr.Value
		for i := range size / 10 {
			entry := func(value string) attr.Value { return setElement(stringSet([]string{value}), types.Int64Null()) }
			entries := map[string]attr.Value{"@ TXT": entry(fmt.Sprintf("v=spf1 a:h%d.example.net -all", i))}
			for j := range 9 {
				entries[fmt.Sprintf("h%d-%d A", i, j)] = entry("192.0.2.1")
			}
			argumentTypes = append(argumentTypes, types.DynamicType)
			arguments = append(arguments, types.DynamicValue(types.MapValueMust(recordSetObject, entries)))
		}
		req := function.RunRequest{Arguments: function.NewArgumentsData([]attr.Value{types.TupleValueMust(argumentTypes, arguments)})}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				var resp function.RunResponse
				mergeRecordSetsFunction{}.Run(b.Context(), req, &resp)
				require.Nil(b, resp.Error)
			}
		})
	}
}
