package account

import "context"

// ReadConfirmed is Read with the domain's own listing after that of all domains. It is for a caller that shows
// what it then acts on: the first listing may lag behind another process's write, or lack TTLs.
func (a *Account) ReadConfirmed(ctx context.Context, name string) (Live, error) {
	if _, err := a.Read(ctx, name, ExpectRecords); err != nil {
		return Live{}, err
	}
	return a.Read(ctx, name, expectOwnListing)
}
