// Package journal is the format in which a run notes its writes: one JSON object on each line.
// Later releases must go on reading it. A reader skips keys and lines that it does not know,
// so the format's number moves only for a change that an older reader would misread. It does no I/O.
package journal

import (
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Format is the version that this release writes and reads.
const Format = 1

// Line has one of its fields.
type Line struct {
	// Start is the first line of a file.
	Start   *Start   `json:"start,omitempty"`
	Found   *Found   `json:"found,omitempty"`
	Write   *Write   `json:"write,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
	Covered *Covered `json:"covered,omitempty"`
	// Finished ends a restore that did all of its work. Release 0.3.0 ended an undo that way.
	Finished bool `json:"finished,omitempty"`
}

// Start says which run a file belongs to. Each process of a run has a file of its own.
type Start struct {
	Format int       `json:"format"`
	ID     string    `json:"run"`
	Time   time.Time `json:"time"`
	Origin string    `json:"origin"`
	Folder string    `json:"folder"`
	// Terraform names the process that runs an apply. It may outlive this file's provider, since an alias ends when its resources are done.
	Terraform string `json:"terraform,omitempty"`
	// Label is the user's own text.
	Label string `json:"label,omitempty"`
	// Undoes are the ids of the runs that an undo reverses.
	Undoes []string `json:"undoes,omitempty"`
	// Restores is what a restore was asked to do.
	Restores *Restore `json:"restores,omitempty"`
}

// Restore is enough to run a restore again.
type Restore struct {
	// File is a full path.
	File  string `json:"file"`
	Prune bool   `json:"prune,omitempty"`
	// Digest is a hash of the file's records, which shows whether the file has changed since.
	Digest string `json:"digest,omitempty"`
}

// Covered says that an undo has reversed what a run wrote to a domain. The run may still be writing, so it says how many.
type Covered struct {
	Run    string `json:"run"`
	Domain string `json:"domain"`
	// Writes counts from the run's first in the domain, and includes those that had no effect.
	Writes int `json:"writes"`
}

// Found is all the records of one name and type. It stands before the first write to them,
// and again before a write where someone else has changed them since the last.
type Found struct {
	Domain string    `json:"domain"`
	Time   time.Time `json:"time"`
	Name   string    `json:"name"`
	Type   string    `json:"type"`
	Values []Value   `json:"values"`
}

// Subject is what a write changes. These words are stored.
type Subject string

const (
	Record       Subject = "record"
	Nameservers  Subject = "nameservers"
	Locked       Subject = "locked"
	AutoRenew    Subject = "auto_renew"
	WhoisPrivacy Subject = "whois_privacy"
	Forward      Subject = "forward"
)

// Write is noted before it is sent. Old is nil for a record that is created, and where
// Hover gave no value. New is nil for a record that is deleted.
type Write struct {
	// Number counts the writes of a file from 1.
	Number  int       `json:"number"`
	Domain  string    `json:"domain"`
	Time    time.Time `json:"time"`
	Subject Subject   `json:"subject"`
	Old     *Value    `json:"old,omitempty"`
	New     *Value    `json:"new,omitempty"`
	// Unconfirmed is set by Read for a write with no outcome, which may or may not have taken effect.
	Unconfirmed bool `json:"-"`
}

// Outcome says whether a write took effect.
type Outcome struct {
	Write int  `json:"write"`
	Done  bool `json:"done"`
	// Stored is set where Hover stored something other than what was sent.
	Stored *Value `json:"stored,omitempty"`
}

// Value has the fields of its subject.
type Value struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Content string `json:"content,omitempty"`
	TTL     int64  `json:"ttl,omitempty"`
	// TTLUnknown means that Hover listed no TTL, so that TTL is a guess.
	TTLUnknown bool `json:"ttl_unknown,omitempty"`
	// AsStored is the content as Hover held it, where that is not its normal spelling.
	AsStored string `json:"as_stored,omitempty"`

	Hosts   []string `json:"hosts,omitempty"`
	On      *bool    `json:"on,omitempty"`
	URL     string   `json:"url,omitempty"`
	Stealth bool     `json:"stealth,omitempty"`
}

// ValueOf notes a record.
func ValueOf(e record.Entry) *Value {
	return &Value{Name: e.Name, Type: e.Type, Content: e.Content, TTL: e.TTL, TTLUnknown: e.Missing.TTL, AsStored: e.AsStored}
}

// Entry is the reverse of ValueOf. It has no id.
func (v Value) Entry() record.Entry {
	r := record.Record{Name: v.Name, Type: v.Type, Content: v.Content, TTL: v.TTL}
	return record.Entry{Record: r, Missing: record.Missing{TTL: v.TTLUnknown}, AsStored: v.AsStored}
}

// NameserversValue is nil where the hosts are not known.
func NameserversValue(hosts []string) *Value {
	if len(hosts) == 0 {
		return nil
	}
	return &Value{Hosts: hosts}
}

// SettingValue is nil where the setting is not known.
func SettingValue(on, known bool) *Value {
	if !known {
		return nil
	}
	return &Value{On: &on}
}

// ForwardValue is nil where there is no forward.
func ForwardValue(url string, stealth bool) *Value {
	if url == "" {
		return nil
	}
	return &Value{URL: url, Stealth: stealth}
}

// IsSame compares nameservers, settings or forwards. Either may be nil.
func (v *Value) IsSame(other *Value) bool {
	if v != nil && other != nil && v.URL != "" {
		return record.SameURL(v.URL, other.URL) && v.Stealth == other.Stealth
	}
	return v.String() == other.String()
}
