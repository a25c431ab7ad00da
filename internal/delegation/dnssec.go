package delegation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
)

// digestNames has the types of digest that resolvers know. Of these, a higher number is a stronger digest.
var digestNames = map[uint8]string{dns.SHA1: "SHA-1", dns.SHA256: "SHA-256", dns.SHA384: "SHA-384"}

// canValidateWith reports whether resolvers can use a DS record. They skip one with an unknown digest or algorithm,
// and a zone that has no other counts as unsigned (RFC 6840, 5.2).
func canValidateWith(ds *dns.DS) bool {
	algorithms := []uint8{ // those that RFC 8624, 3.1 asks resolvers to validate
		dns.RSASHA1, dns.RSASHA1NSEC3SHA1, dns.RSASHA256, dns.RSASHA512, dns.ECDSAP256SHA256, dns.ECDSAP384SHA384, dns.ED25519, dns.ED448,
	}
	return slices.Contains(algorithms, ds.Algorithm) && digestNames[ds.DigestType] != ""
}

// signingFault follows a validating resolver: a key that the parent names must sign the zone's keys.
// Every other set needs a signature of its own (RFC 4035, 2.2), so the SOA is checked as a sample.
func (v Verifier) signingFault(ctx context.Context, server, domain string, signers []*dns.DS) *Fault {
	keySet, keysErr := v.DNS.AskNameserver(ctx, server, domain, dns.TypeDNSKEY)
	soa, soaErr := v.DNS.AskNameserver(ctx, server, domain, dns.TypeSOA)
	if err := cmp.Or(keysErr, soaErr); err != nil {
		return unanswered(domain, err)
	}
	keys := ofType[*dns.DNSKEY](keySet.Answer)
	trusted, err := trustedKeys(keys, signers)
	if len(trusted) == 0 {
		return &Fault{Cause: NoMatchingKey, Name: domain, Err: err}
	}
	err = checkSignatures(keySet.Answer, dns.TypeDNSKEY, trusted, v.clock().Now())
	if err == nil {
		err = checkSignatures(soa.Answer, dns.TypeSOA, keys, v.clock().Now())
	}
	if err != nil {
		return &Fault{Cause: NoValidSignature, Name: domain, Err: err}
	}
	return nil
}

// trustedKeys gives the keys that match a DS record of the strongest digest among the signers. Resolvers ignore
// SHA-1 beside SHA-256 (RFC 4509, 3), and some, such as Unbound, also ignore SHA-256 beside SHA-384.
// If a key matches a weaker record, whyIgnored says so.
func trustedKeys(keys []*dns.DNSKEY, signers []*dns.DS) (trusted []*dns.DNSKEY, whyIgnored error) {
	strongest := slices.MaxFunc(signers, func(a, b *dns.DS) int { return cmp.Compare(a.DigestType, b.DigestType) }).DigestType
	for _, key := range keys {
		for _, ds := range signers {
			switch {
			case !matches(key, ds):
			case ds.DigestType == strongest:
				trusted = append(trusted, key)
			default:
				whyIgnored = fmt.Errorf("its key matches only a %s DS record, which resolvers may ignore because there is a %s one",
					digestNames[ds.DigestType], digestNames[strongest])
			}
		}
	}
	return trusted, whyIgnored
}

func matches(key *dns.DNSKEY, ds *dns.DS) bool {
	own := key.ToDS(ds.DigestType)
	return own != nil && own.KeyTag == ds.KeyTag && own.Algorithm == ds.Algorithm && strings.EqualFold(own.Digest, ds.Digest)
}

// checkSignatures succeeds where one of the keys has signed the answer's records of a type, for this time.
// A signature in an algorithm that the library lacks is judged by its dates alone.
func checkSignatures(answer []dns.RR, signedType uint16, keys []*dns.DNSKEY, now time.Time) error {
	signed := slices.DeleteFunc(slices.Clone(answer), func(rr dns.RR) bool { return rr.Header().Rrtype != signedType })
	fault := fmt.Errorf("its %s has no signature that resolvers would trust", dns.Type(signedType))
	for _, signature := range ofType[*dns.RRSIG](answer) {
		for _, key := range keys {
			if signature.TypeCovered != signedType || signature.KeyTag != key.KeyTag() {
				continue
			}
			switch err := signature.Verify(key, signed); {
			case err != nil && !errors.Is(err, dns.ErrAlg):
				fault = fmt.Errorf("the signature of its %s is wrong", dns.Type(signedType))
			case !signature.ValidityPeriod(now):
				fault = fmt.Errorf("the signature of its %s is valid only from %s to %s",
					dns.Type(signedType), signatureTime(signature.Inception), signatureTime(signature.Expiration))
			default:
				return nil
			}
		}
	}
	return fault
}

func signatureTime(seconds uint32) string {
	return time.Unix(int64(seconds), 0).UTC().Format("2006-01-02 15:04 UTC")
}

func ofType[T dns.RR](rrs []dns.RR) (found []T) {
	for _, rr := range rrs {
		if one, is := rr.(T); is {
			found = append(found, one)
		}
	}
	return found
}
