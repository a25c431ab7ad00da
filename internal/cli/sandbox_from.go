package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

const exportAdvice = `write them with "` + program + ` export --format zone --dir DIR"`

// readExport gives the records of each DOMAIN.zone in a folder, as Hover would list them.
func readExport(setting string) (map[string][]sandbox.Record, error) {
	dir, err := userdir.Expand(setting)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("--from needs a folder of zone files (%w); %s", err, exportAdvice)
	}
	copies := map[string][]sandbox.Record{}
	for _, entry := range entries {
		name, isZone := strings.CutSuffix(strings.ToLower(entry.Name()), ".zone")
		if !isZone || strings.HasPrefix(name, ".") { // editors and archives leave hidden twins
			continue
		}
		path := filepath.Join(dir, entry.Name())
		domain, err := record.ParseDomain(name)
		if err != nil {
			return nil, fmt.Errorf("%s is not named after a domain; rename it as in example.com.zone, or move it away", path)
		}
		if _, twice := copies[domain]; twice {
			return nil, fmt.Errorf("%s is a second file for %s; move one away", path, domain)
		}
		if copies[domain], err = readExportedDomain(path, domain); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if len(copies) == 0 {
		return nil, fmt.Errorf("%s has no file such as example.com.zone; %s", dir, exportAdvice)
	}
	return copies, nil
}

func readExportedDomain(path, domain string) ([]sandbox.Record, error) {
	zone, _, err := backup.ReadAny(path, domain)
	if err != nil {
		return nil, err
	}
	var listed []sandbox.Record
	for _, r := range zone.Records {
		listed = append(listed, sandbox.Record{Name: r.Name, Type: r.Type, Content: r.Content, TTL: r.TTL, IsDefault: looksLikeDefault(r)})
	}
	return listed, nil
}

// looksLikeDefault stands in for Hover's mark, which no zone file carries, and
// without which a new record would join the parking address rather than replace it.
func looksLikeDefault(r record.Record) bool {
	isParking := r.Type == record.A && r.Content == sandbox.ParkingAddress && (r.Name == record.Apex || r.Name == "*")
	isHoverMail := r.Key() == record.Key{Name: record.Apex, Type: record.MX, Content: sandbox.HoverMail}
	return r.TTL == record.DefaultTTL && (isParking || isHoverMail)
}
