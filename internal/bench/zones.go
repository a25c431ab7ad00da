//go:build unix

package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
)

const domain = "example.com"

// dkimKey has 1024 bits, since a longer one would draw the warning about long TXT values.
var dkimKey = sync.OnceValue(func() string {
	key, _ := rsa.GenerateKey(rand.Reader, 1024)            // fails only for a shorter key
	encoded, _ := x509.MarshalPKIXPublicKey(&key.PublicKey) // fails only for an unknown type of key
	return base64.StdEncoding.EncodeToString(encoded)
})

// zone gives n records that draw no warning. They come in tens, each a host that sends and
// receives mail, so that the lint has policies to parse and targets to follow throughout.
// The first is an address, and the values of a set are adjacent.
func zone(n int) []sandbox.Record {
	var records []sandbox.Record
	for i := 0; len(records) < n; i++ {
		host, address := fmt.Sprint("host", i), fmt.Sprintf("203.0.113.%d", i%250+1)
		for _, r := range [][3]string{
			{host, "A", address},
			{host, "AAAA", fmt.Sprintf("2001:db8::%x", i+1)},
			{"mail." + host, "A", address},
			{"www." + host, "CNAME", host + "." + domain},
			{host, "MX", "10 mail." + host + "." + domain},
			{host, "MX", "20 mx.example.net"},
			{host, "TXT", "v=spf1 mx ip4:" + address + " include:spf.example.net -all"},
			{"_dmarc." + host, "TXT", "v=DMARC1; p=reject; rua=mailto:dmarc@" + domain},
			{"s1._domainkey." + host, "TXT", "v=DKIM1; k=rsa; p=" + dkimKey()},
			{"_submission._tcp." + host, "SRV", "0 1 587 mail." + host + "." + domain},
		} {
			records = append(records, sandbox.Record{Name: r[0], Type: r[1], Content: r[2], TTL: 900})
		}
	}
	return records[:n]
}

// form is a way to declare records.
type form string

const (
	asResources  form = "resources"
	asRecords    form = "`records`"
	asRecordSets form = "`record_sets`"
)

func (f form) declare(domain string, records []sandbox.Record) string {
	var body strings.Builder
	label := strings.ReplaceAll(domain, ".", "_")
	switch f {
	case asResources:
		for i, r := range records {
			fmt.Fprintf(&body, "resource \"hover_dns_record\" \"%s_%d\" {\ndomain = %q\nname = %q\ntype = %q\ncontent = %q\n}\n",
				label, i, domain, r.Name, r.Type, r.Content)
		}
		return body.String()
	case asRecords:
		body.WriteString("records = [\n")
		for _, r := range records {
			fmt.Fprintf(&body, "{ name = %q, type = %q, content = %q },\n", r.Name, r.Type, r.Content)
		}
		body.WriteString("]")
	case asRecordSets:
		body.WriteString("record_sets = {\n")
		var values []string
		for i, r := range records {
			values = append(values, strconv.Quote(r.Content))
			if i+1 == len(records) || records[i+1].Name != r.Name || records[i+1].Type != r.Type {
				fmt.Fprintf(&body, "\"%s %s\" = { values = [%s] }\n", r.Name, r.Type, strings.Join(values, ", "))
				values = nil
			}
		}
		body.WriteString("}")
	}
	return fmt.Sprintf("resource \"hover_dns_zone\" %q {\ndomain = %q\n%s\n}\n", label, domain, &body)
}

// builtIn declares resources that need no provider.
func builtIn(records []sandbox.Record) string {
	var config strings.Builder
	for i, r := range records {
		fmt.Fprintf(&config, "resource \"terraform_data\" \"r%d\" {\ninput = %q\n}\n", i, r.Content)
	}
	return config.String()
}
