package hover

import "github.com/terraformproviderhover/terraform-provider-hover/internal/record"

var (
	parkingWildcard = record.Record{Name: "*", Type: record.A, Content: ParkingAddress, TTL: record.DefaultTTL}

	defaultRecords = []record.Record{
		{Name: record.Apex, Type: record.A, Content: ParkingAddress, TTL: record.DefaultTTL},
		parkingWildcard,
		{Name: record.Apex, Type: record.MX, Content: "10 mx.hover.com.cust.hostedemail.com", TTL: record.DefaultTTL},
	}
)

// IsSpareDefault reports whether Hover put the entry there and nothing depends on it.
func (d Domain) IsSpareDefault(entry record.Entry) bool {
	// The parking wildcard loses its mark when a failed swap puts it back.
	isDefault := entry.Default || entry.Record == parkingWildcard
	carriesMail := entry.Type == record.MX && d.HasMail
	return isDefault && !carriesMail
}
